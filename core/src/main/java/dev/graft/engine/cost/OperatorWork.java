package dev.graft.engine.cost;

import static dev.graft.engine.cardinality.Operators.isShuffle;
import static dev.graft.engine.cardinality.Operators.isSource;

import dev.graft.api.Column;
import dev.graft.api.Expression;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.api.ValueType;
import java.util.List;
import java.util.function.Predicate;

/** How much of which work each kind of operator does. */
final class OperatorWork {
  private static final double WORD_BYTES = 8;

  private OperatorWork() {}

  static void itemize(Operator operator, WorkAccumulator bill) {
    double rowsIn = operator.inputs().stream().mapToDouble(Operator::rows).sum();
    double rows = operator.rows();
    double words = words(operator);
    double evaluations = rowsIn;
    switch (operator.kind()) {
      case SCAN:
        boolean seeks = operator.expressions().stream().anyMatch(OperatorWork::seeksIntegers);
        bill.add(seeks ? Work.LOOKUP : Work.SCAN, words);
        break;
      case TEXT_SCAN:
        bill.add(Work.TEXT_SCAN, rows);
        break;
      case FILTER:
        bill.add(Work.FILTER, words);
        break;
      case PROJECT:
        bill.add(Work.PROJECT, rows);
        break;
      case AGGREGATE:
        // A single group needs no table to look it up in.
        bill.add(Work.AGGREGATE, rows > operator.tasks() ? rowsIn : 0);
        bill.add(Work.GROUP, words);
        break;
      case BROADCAST_JOIN:
        evaluations = operator.inputs().get(0).rows();
        bill.add(Work.JOIN, evaluations + rows);
        // Spark broadcasts a finished table. Comet broadcasts rows, and each task builds its own.
        Operator table = operator.inputs().get(1);
        bill.addCometOnly(Work.HASH_TABLE, table.rows() * operator.tasks());
        bill.addCometOnly(Work.HASH_TABLE_WIDTH, words(table) * operator.tasks());
        break;
      case HASH_JOIN:
        bill.add(Work.JOIN, operator.inputs().get(0).rows() + rows);
        bill.add(Work.HASH_TABLE, operator.inputs().get(1).rows());
        bill.add(Work.HASH_TABLE_WIDTH, words(operator.inputs().get(1)));
        break;
      case MERGE_JOIN:
        bill.add(Work.MERGE_JOIN, rowsIn);
        bill.add(Work.JOIN, rows);
        break;
      case LOOP_JOIN:
        // The pairs pass through one tight loop, which costs far less than its expressions would.
        evaluations = 0;
        bill.add(Work.LOOP, operator.inputs().get(0).rows() * operator.inputs().get(1).rows());
        break;
      case SORT:
        bill.add(
            Work.SORT, rowsIn * Math.log(2 + rows / Math.max(1, operator.tasks())) / Math.log(2));
        bill.add(Work.SORT_WIDTH, words);
        break;
      case EXCHANGE:
        bill.add(Work.EXCHANGE, rows);
        bill.add(Work.EXCHANGE_WIDTH, words);
        bill.add(Work.BLOCK, blocks(operator));
        break;
      case ROW_EXCHANGE:
        double nested = words(operator, column -> column.type() == ValueType.NESTED);
        bill.add(Work.ROW_EXCHANGE, rows);
        bill.add(Work.ROW_EXCHANGE_WIDTH, words(operator, c -> c.type() != ValueType.NESTED));
        bill.add(Work.NESTED_EXCHANGE, nested);
        bill.add(Work.ROW_BLOCK, blocks(operator));
        break;
      case BROADCAST:
        bill.add(Work.BROADCAST, words);
        // Spark merges the partitions of a shuffle that it broadcasts. Comet may give each a task.
        Operator source = operator.inputs().get(0);
        bill.addCometOnly(Work.LATE_BROADCAST, isShuffle(source) ? source.partitions() : 0);
        break;
      case WINDOW:
        bill.add(Work.WINDOW, rowsIn);
        break;
      case GENERATE:
        bill.add(Work.GENERATE, rows);
        break;
      case EXPAND:
        bill.add(Work.EXPAND, words);
        break;
      case TRANSITION:
        bill.addTransition(words);
        break;
      case REUSE:
        break;
      case OTHER:
        bill.add(Work.OTHER, words);
        break;
    }
    bill.add(Work.FILE, operator.files());
    if (isShuffle(operator) || operator.kind() == OperatorKind.BROADCAST) {
      bill.add(Work.STAGE, 1);
    }
    if (isShuffle(operator) || isSource(operator)) {
      bill.add(Work.TASK, operator.tasks());
    }
    for (Expression expression : operator.expressions()) {
      ExpressionWork.itemize(expression, evaluations, bill);
    }
  }

  /** An empty block is never written, so there are no more blocks than rows. */
  private static double blocks(Operator exchange) {
    return Math.min(exchange.rows(), exchange.inputs().get(0).tasks() * exchange.partitions());
  }

  private static boolean seeksIntegers(Expression filter) {
    List<Expression> arguments = filter.arguments();
    return (filter.name().equals("EqualTo") || filter.name().equals("In"))
        && arguments.get(0).type() == ValueType.LONG
        && arguments.get(0).arguments().isEmpty()
        && arguments.stream().skip(1).allMatch(value -> value.name().equals("Literal"));
  }

  private static double words(Operator operator) {
    return words(operator, column -> true);
  }

  private static double words(Operator operator, Predicate<Column> counted) {
    double width = 0;
    for (Column column : operator.columns()) {
      width += counted.test(column) ? Math.max(1, column.bytes() / WORD_BYTES) : 0;
    }
    return operator.rows() * width;
  }
}
