package dev.graft.api;

import com.google.auto.value.AutoValue;
import java.util.List;

/** The shape of an expression, with no column name or literal value in it. */
@AutoValue
public abstract class Expression {
  Expression() {}

  /** Returns an expression over the given arguments. */
  public static Expression of(String name, ValueType type, List<Expression> arguments) {
    return new AutoValue_Expression(name, type, Values.copy(arguments));
  }

  /** The simple name of Spark's class: {@code Add}, {@code Literal}, {@code AttributeReference}. */
  public abstract String name();

  /** The type of its result. */
  public abstract ValueType type();

  /** Its arguments, in Spark's order. */
  public abstract List<Expression> arguments();
}
