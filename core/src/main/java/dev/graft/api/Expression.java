package dev.graft.api;

import com.google.auto.value.AutoValue;
import java.util.List;

/** The shape of an expression, with no column name or literal value in it. */
@AutoValue
public abstract class Expression {
  Expression() {}

  /** Returns an expression over the given arguments. */
  public static Expression of(String name, ValueType type, List<Expression> arguments) {
    return new AutoValue_Expression(name, type, Values.copy(arguments), 0, false);
  }

  /** Returns this expression, holding or generating so many elements. */
  public final Expression withElements(double elements) {
    return new AutoValue_Expression(
        name(), type(), arguments(), Values.amount("elements", elements), isRepeated());
  }

  /** Returns this expression, as one that its operator has already evaluated. */
  public final Expression repeated() {
    return new AutoValue_Expression(name(), type(), arguments(), elements(), true);
  }

  /** The simple name of Spark's class: {@code Add}, {@code Literal}, {@code AttributeReference}. */
  public abstract String name();

  /** The type of its result. */
  public abstract ValueType type();

  /** Its arguments, in Spark's order. */
  public abstract List<Expression> arguments();

  /**
   * The elements of the array or map that it holds as a literal or generates. It is 0 if unknown.
   */
  public abstract double elements();

  /**
   * Whether an equal expression stands earlier in its operator, so that Spark reuses the result.
   */
  public abstract boolean isRepeated();
}
