package dev.graft.engine.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.Column;
import dev.graft.api.Engine;
import dev.graft.api.Expression;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.api.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The built-in cost coefficients were fitted to these counts. Whoever changes one must calibrate
 * again.
 */
class OperatorWorkTest {
  private static final List<Column> THREE_UNITS =
      List.of(Column.of(ValueType.INTEGER, 4), Column.of(ValueType.NESTED, 16));

  private static final Expression COLUMN = leaf("AttributeReference", ValueType.INTEGER);
  private static final Expression SUM =
      Expression.of("Add", ValueType.INTEGER, List.of(COLUMN, COLUMN));

  private final List<String> items = new ArrayList<>();

  /** The operator puts out 12 rows in 2 tasks and 3 partitions, of inputs with 100 and 20 rows. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SCAN           | 0 | scan 36, task 2
          TEXT_SCAN      | 0 | textScan 12, task 2
          REUSE          | 0 | ''
          FILTER         | 1 | filter 36
          PROJECT        | 1 | project 12
          AGGREGATE      | 1 | aggregate 100, group 36
          BROADCAST_JOIN | 2 | join 112, Comet's hashTable 40, Comet's hashTableWidth 120
          HASH_JOIN      | 2 | join 112, hashTable 20, hashTableWidth 60
          MERGE_JOIN     | 2 | mergeJoin 120, join 12
          LOOP_JOIN      | 2 | loop 2000
          SORT           | 1 | sort 300, sortWidth 36
          EXCHANGE       | 1 | exchange 12, exchangeWidth 36, block 6, stage 1, task 2
          ROW_EXCHANGE   | 1 | rowExchange 12, rowExchangeWidth 12, nestedExchange 24, rowBlock 6, stage 1, task 2
          BROADCAST      | 1 | broadcast 36, stage 1
          WINDOW         | 1 | window 100
          GENERATE       | 1 | generate 12
          EXPAND         | 1 | expand 36
          TRANSITION     | 1 | transition 36
          OTHER          | 1 | other 36
          """)
  void eachKindDoesItsWork(OperatorKind kind, int inputs, String work) {
    List<Operator> both =
        List.of(
            operator(OperatorKind.SCAN).rows(100).build(),
            operator(OperatorKind.SCAN).rows(20).build());
    assertThat(workOf(operator(kind).inputs(both.subList(0, inputs)))).isEqualTo(work);
  }

  @Test
  void oneGroupForEachTaskNeedsNoTable() {
    assertThat(workOf(above(OperatorKind.SCAN, OperatorKind.AGGREGATE).rows(2)))
        .isEqualTo("group 6");
  }

  @Test
  void aShuffleThatIsBroadcastCostsCometATaskForEachPartition() {
    assertThat(workOf(above(OperatorKind.EXCHANGE, OperatorKind.BROADCAST)))
        .contains("Comet's lateBroadcast 3");
  }

  @ParameterizedTest
  @CsvSource({
    "EqualTo, LONG, Literal, lookup",
    "In, LONG, Literal, lookup",
    "LessThan, LONG, Literal, scan",
    "EqualTo, INTEGER, Literal, scan",
    "EqualTo, LONG, AttributeReference, scan"
  })
  void aScanSeeksOnlyGivenLongIntegers(String filter, ValueType type, String value, String work) {
    Expression condition =
        Expression.of(
            filter, ValueType.FIXED, List.of(leaf("AttributeReference", type), leaf(value, type)));
    assertThat(workOf(operator(OperatorKind.SCAN).files(5).expressions(List.of(condition))))
        .isEqualTo(work + " 36, file 5, task 2");
  }

  @ParameterizedTest
  @CsvSource({
    "Add, LONG, expression 12",
    "Upper, TEXT, textExpression 12",
    "Size, NESTED, textExpression 12",
    "IsNull, TEXT, expression 12",
    "Add, WIDE_DECIMAL, decimalExpression 12",
    "Divide, WIDE_DECIMAL, decimalExpression 48",
    "Divide, FIXED, expression 12",
    "RLike, TEXT, costlyExpression 12"
  })
  void anExpressionIsPricedByItsNameOrWhatItTouches(String name, ValueType type, String work) {
    Expression computed =
        Expression.of(name, ValueType.FIXED, List.of(leaf("AttributeReference", type)));
    assertThat(
            workOf(above(OperatorKind.SCAN, OperatorKind.PROJECT).expressions(List.of(computed))))
        .isEqualTo("project 12, " + work);
  }

  @Test
  void aLiteralCostsItsElementsForEachRow() {
    Expression lookUp =
        Expression.of(
            "GetMapValue",
            ValueType.INTEGER,
            List.of(leaf("Literal", ValueType.NESTED).withElements(200), COLUMN));
    assertThat(workOfProjecting(lookUp))
        .isEqualTo("project 12, textExpression 12, literalElement 2400");
  }

  @Test
  void aGeneratedArrayCostsItsLength() {
    assertThat(
            workOfProjecting(
                Expression.of("Sequence", ValueType.NESTED, List.of(COLUMN, COLUMN))
                    .withElements(50)))
        .isEqualTo("project 12, textExpression 12, generatedElement 600");
  }

  @Test
  void aCaseCostsItsBranchesAndEachValueOnlyItsOwnRows() {
    assertThat(
            workOfProjecting(
                Expression.of("CaseWhen", ValueType.INTEGER, List.of(SUM, SUM, SUM, SUM, SUM))))
        .isEqualTo(
            "project 12, expression 12, branch 24, expression 12, expression 4, expression 8, expression 4, expression 4");
  }

  @Test
  void onlyCometPaysForARepeatedSubexpression() {
    assertThat(workOfProjecting(SUM.repeated())).isEqualTo("project 12, Comet's expression 12");
  }

  @Test
  void onlyCometPaysForTheRowsThatSparkSkips() {
    assertThat(workOf(operator(OperatorKind.SCAN).skippableRows(120)))
        .isEqualTo("scan 36, Comet's skippable 360, task 2");
  }

  @Test
  void aRangeJoinTestsMorePairsThanItPutsOut() {
    Operator side = operator(OperatorKind.SCAN).build();
    assertThat(
            workOf(
                operator(OperatorKind.MERGE_JOIN)
                    .inputs(List.of(side, side))
                    .expressions(
                        List.of(
                            Expression.of("LessThan", ValueType.FIXED, List.of(COLUMN, COLUMN))))))
        .contains("joinCondition 27");
  }

  private String workOfProjecting(Expression expression) {
    return workOf(above(OperatorKind.SCAN, OperatorKind.PROJECT).expressions(List.of(expression)));
  }

  private WorkAccumulator recorder(String prefix) {
    return new WorkAccumulator() {
      @Override
      public void add(Work work, double units) {
        note(prefix + work.key, units);
      }

      @Override
      public WorkAccumulator cometOnly() {
        return recorder("Comet's ");
      }

      @Override
      public void addExpression(String name, Work family, double units) {
        add(family, units);
      }

      @Override
      public void addTransition(double units) {
        note("transition", units);
      }
    };
  }

  private void note(String work, double units) {
    if (units != 0) {
      items.add(work + " " + Math.round(units));
    }
  }

  private String workOf(Operator.Builder operator) {
    OperatorWork.itemize(operator.build(), recorder(""));
    return String.join(", ", items);
  }

  private static Operator.Builder above(OperatorKind input, OperatorKind kind) {
    return operator(kind).inputs(List.of(operator(input).build()));
  }

  private static Operator.Builder operator(OperatorKind kind) {
    return Operator.builder(kind.name(), kind, Engine.COMET)
        .rows(12)
        .tasks(2)
        .partitions(3)
        .columns(THREE_UNITS);
  }

  private static Expression leaf(String name, ValueType type) {
    return Expression.of(name, type, List.of());
  }
}
