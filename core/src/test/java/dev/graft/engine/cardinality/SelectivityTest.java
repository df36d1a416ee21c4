package dev.graft.engine.cardinality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.Expression;
import dev.graft.api.ValueType;
import java.util.List;
import org.junit.jupiter.api.Test;

class SelectivityTest {
  private static final Expression COLUMN = call("AttributeReference");
  private static final Expression EQUAL = call("EqualTo", COLUMN, call("Literal"));
  private static final Expression LESS = call("LessThan", COLUMN, call("Literal"));

  @Test
  void conditionsCombineAsIndependentEvents() {
    double equal = Selectivity.of(EQUAL);
    double less = Selectivity.of(LESS);
    assertThat(equal).isStrictlyBetween(0.0, less);
    assertThat(Selectivity.of(call("And", EQUAL, LESS))).isEqualTo(equal * less);
    assertThat(Selectivity.of(call("Or", EQUAL, LESS))).isStrictlyBetween(less, equal + less);
    assertThat(Selectivity.of(call("Not", EQUAL))).isEqualTo(1 - equal);
  }

  @Test
  void aFilterThatSparkInfersKeepsEveryRow() {
    assertThat(Selectivity.of(call("IsNotNull", COLUMN))).isEqualTo(1);
  }

  private static Expression call(String name, Expression... arguments) {
    return Expression.of(name, ValueType.FIXED, List.of(arguments));
  }
}
