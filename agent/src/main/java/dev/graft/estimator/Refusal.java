package dev.graft.estimator;

/** An estimator's failure in Graft's own words, which hold no secret. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String reason) {
    super(reason);
  }
}
