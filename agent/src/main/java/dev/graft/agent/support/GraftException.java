package dev.graft.agent.support;

/** A failure in Graft's own words, which hold no secret. */
public final class GraftException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public GraftException(String reason) {
    super(reason);
  }
}
