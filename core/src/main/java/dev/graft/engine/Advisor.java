package dev.graft.engine;

import java.util.List;

/** Weighs the costs of candidates: the estimate does, and so does a query's history. */
public interface Advisor {
  /** Returns one of the given candidates, of which there is at least one. */
  Recommendation recommend(List<Candidate> allowed);
}
