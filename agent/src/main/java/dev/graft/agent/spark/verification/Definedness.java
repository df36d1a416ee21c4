package dev.graft.agent.spark.verification;

/** How far SQL defines the values of a column, or which rows there are. */
final class Definedness {
  static final Definedness EXACT = new Definedness(Level.DEFINED, Form.EXACT, "");
  static final Definedness UNORDERED = new Definedness(Level.DEFINED, Form.UNORDERED, "");
  static final Definedness APPROXIMATE = new Definedness(Level.DEFINED, Form.APPROXIMATE, "");
  static final Definedness ROUNDED =
      doubtful("it turns on the last digits of a floating-point result");

  enum Level {
    DEFINED,
    /** Two right answers usually agree. If they do not, that proves nothing. */
    DOUBTFUL,
    UNDEFINED
  }

  /** What may differ between two right answers. */
  enum Form {
    EXACT,
    /** The order of the elements of its arrays, or of its maps' entries. */
    UNORDERED,
    /** The last digits. */
    APPROXIMATE
  }

  final Level level;
  final Form form;

  /** It completes "because", unless the level is {@link Level#DEFINED}. */
  final String reason;

  private Definedness(Level level, Form form, String reason) {
    this.level = level;
    this.form = form;
    this.reason = reason;
  }

  static Definedness doubtful(String reason) {
    return new Definedness(Level.DOUBTFUL, Form.EXACT, reason);
  }

  static Definedness undefined(String what) {
    return new Definedness(Level.UNDEFINED, Form.EXACT, what + " has no defined answer");
  }

  /** That of a value which is made from both. */
  Definedness and(Definedness other) {
    Definedness weaker = other.level.compareTo(level) > 0 ? other : this;
    Definedness both =
        new Definedness(weaker.level, form == Form.EXACT ? other.form : form, weaker.reason);
    return other.form == Form.EXACT || both.form == other.form ? both : both.and(ROUNDED);
  }

  /** That of what is decided by the value, such as which rows a filter keeps. */
  Definedness decided() {
    Definedness exact = withForm(Form.EXACT);
    if (form == Form.EXACT) {
      return exact;
    }
    return exact.and(
        form == Form.APPROXIMATE ? ROUNDED : undefined("a function of a collected array's order"));
  }

  Definedness withForm(Form other) {
    return new Definedness(level, other, reason);
  }
}
