package dev.graft.engine.cardinality;

/** Which rows a join keeps. */
public enum JoinType {
  INNER,
  LEFT_OUTER,
  RIGHT_OUTER,
  FULL_OUTER,
  LEFT_SEMI,
  LEFT_ANTI,
  /** Each left row exactly once, as an existence join does. */
  LEFT_ONCE;

  /** Whether Spark can broadcast the left side, or else the right one. */
  public boolean canBuild(boolean left) {
    return left ? this == INNER || this == RIGHT_OUTER : this != RIGHT_OUTER && this != FULL_OUTER;
  }
}
