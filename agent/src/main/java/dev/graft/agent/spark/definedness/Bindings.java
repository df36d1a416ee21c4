package dev.graft.agent.spark.definedness;

import dev.graft.engine.Binding;
import dev.graft.engine.Candidate;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The candidates on which an application's actions have fixed their {@link OpenParts}. */
public final class Bindings {
  private static final int MAX_ACTIONS = 10_000;

  /** The latest first. */
  private final Deque<Map.Entry<OpenParts, Candidate>> actions = new ArrayDeque<>();

  /**
   * Those that a query must keep to. There are several if it combines DataFrames that have run
   * apart.
   */
  public synchronized List<Binding> of(OpenParts parts) {
    Set<Binding> bound = new LinkedHashSet<>();
    for (int key : parts.keys()) {
      Candidate found = null;
      for (Map.Entry<OpenParts, Candidate> action : actions) {
        if (action.getKey().keys().contains(key)) {
          if (parts.sharesOperator(action.getKey(), key)) {
            found = action.getValue();
            break;
          }
          found =
              found == null && parts.mayShareDataFrame(action.getKey(), key)
                  ? action.getValue()
                  : found;
        }
      }
      if (found != null) {
        bound.add(Binding.of(found, parts.isOfTies(key)));
      }
    }
    return new ArrayList<>(bound);
  }

  /**
   * Takes the bindings that the query was decided on. It fails if another action has since come
   * first.
   */
  public synchronized boolean bind(OpenParts parts, List<Binding> expected, Candidate candidate) {
    List<Binding> bound = of(parts);
    if (!bound.equals(expected)
        && !bound.stream().map(Binding::candidate).allMatch(candidate::equals)) {
      return false;
    }
    if (!parts.keys().isEmpty()) {
      actions.addFirst(new SimpleImmutableEntry<>(parts, candidate));
    }
    if (actions.size() > MAX_ACTIONS) {
      actions.removeLast();
    }
    return true;
  }

  /** For an action that has failed, and so has fixed nothing. */
  public synchronized void release(OpenParts parts) {
    actions.removeIf(action -> action.getKey().equals(parts));
  }

  public synchronized void clear() {
    actions.clear();
  }
}
