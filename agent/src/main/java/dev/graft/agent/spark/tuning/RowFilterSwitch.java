package dev.graft.agent.spark.tuning;

import static java.util.Collections.emptyList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Operator;
import dev.graft.engine.cardinality.Selectivity;
import dev.graft.engine.cost.CostCalculator;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;

/**
 * Makes the Parquet reader decode the other columns only of rows that pass its filters. That wins
 * for a rare value in wide rows. It holds for every scan of the query, and slows the others.
 */
final class RowFilterSwitch extends CometSwitch {
  /** If more rows pass, nearly every page has one, and is decoded anyway. */
  private static final double RARE = 0.01;

  /** The filter's own columns are decoded twice, and rows are then picked from them one by one. */
  private static final double COST_OF_FILTERED_COLUMN = 2;

  /** What the other columns add if they are decoded in pieces, as a share of their usual time. */
  private static final double COST_OF_SCATTERED_ROWS = 0.4;

  RowFilterSwitch() {
    super("row-filter", "1.2", "parquet.rowFilterPushdown.enabled");
  }

  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return operator.name().equals("CometNativeScan") && !operator.expressions().isEmpty();
  }

  @Override
  double saved(Operator scan, DescribedPlan stock, CostCalculator costs) {
    return seeksRareRows(scan) ? costs.timeOf(scan) * (1 - filteredShare(scan, stock)) : 0;
  }

  @Override
  double added(Operator scan, DescribedPlan stock, CostCalculator costs) {
    return costs.timeOf(scan)
        * (COST_OF_FILTERED_COLUMN * filteredShare(scan, stock)
            + (seeksRareRows(scan) ? 0 : COST_OF_SCATTERED_ROWS));
  }

  @Override
  Optional<String> hazard(DescribedPlan stock) {
    Optional<String> toOthers = hazardToOtherQueries(stock);
    return toOthers.isPresent() ? toOthers : hazardOfFilters(stock);
  }

  /** The reader takes the filters apart and reorders them, so one no longer guards the next. */
  private Optional<String> hazardOfFilters(DescribedPlan stock) {
    return firstReason(
        affected(stock).stream(),
        scan ->
            stock
                .original(scan, FileSourceScanExec.class)
                .flatMap(
                    files ->
                        CompatibleExpressions.firstOther(
                            SparkMethod.DATA_FILTERS.list(files, Expression.class), false))
                .map(
                    name ->
                        "the reader may evaluate "
                            + name
                            + " on rows that another filter excludes"));
  }

  private static boolean seeksRareRows(Operator scan) {
    return scan.expressions().stream().anyMatch(Selectivity::seeksIntegers)
        || scan.expressions().stream()
                .mapToDouble(Selectivity::of)
                .reduce(1, (one, other) -> one * other)
            <= RARE;
  }

  /** The share of the scan's columns that its filters read. */
  private static double filteredShare(Operator scan, DescribedPlan stock) {
    long filtered =
        stock
            .original(scan, FileSourceScanExec.class)
            .map(files -> SparkMethod.DATA_FILTERS.list(files, Expression.class))
            .orElse(emptyList())
            .stream()
            .flatMap(filter -> ScalaReflection.list(filter.references(), Attribute.class).stream())
            .map(Attribute::exprId)
            .distinct()
            .count();
    return Math.min(1, (double) filtered / Math.max(1, scan.columns().size()));
  }

  @Override
  boolean skipsRows() {
    return true;
  }
}
