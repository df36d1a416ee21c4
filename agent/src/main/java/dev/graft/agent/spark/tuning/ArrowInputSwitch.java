package dev.graft.agent.spark.tuning;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.size.DescribedPlan;
import dev.graft.api.Engine;
import dev.graft.api.Operator;
import dev.graft.api.OperatorKind;
import dev.graft.engine.cost.CostCalculator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/** Converts what Spark reads from CSV, JSON or ORC files to Arrow format. */
final class ArrowInputSwitch extends NativeInputSwitch {
  private static final String OPERATOR_LIST = "spark.comet.sparkToColumnar.supportedOperatorList";

  private final Class<?> format;

  private ArrowInputSwitch(String name, Class<?> format, String flag) {
    super(name, "1.2", flag);
    this.format = format;
  }

  static ArrowInputSwitch csv() {
    return new ArrowInputSwitch("csv-input", CSVFileFormat.class, "convert.csv.enabled");
  }

  static ArrowInputSwitch json() {
    return new ArrowInputSwitch("json-input", JsonFileFormat.class, "convert.json.enabled");
  }

  static ArrowInputSwitch orc() {
    return new ArrowInputSwitch("orc-input", OrcFileFormat.class, "sparkToColumnar.enabled");
  }

  @Override
  Map<String, String> settings(DescribedPlan stock) {
    Map<String, String> settings = super.settings(stock);
    if (isOrc()) {
      settings.put(OPERATOR_LIST, "FileSourceScan");
    }
    return settings;
  }

  @Override
  Stream<String> keys() {
    return isOrc() ? Stream.concat(super.keys(), Stream.of(OPERATOR_LIST)) : super.keys();
  }

  @Override
  boolean affects(Operator operator, DescribedPlan stock) {
    return operator.engine() == Engine.SPARK
        && stock
            .original(operator, FileSourceScanExec.class)
            .filter(scan -> format.isInstance(scan.relation().fileFormat()))
            .isPresent();
  }

  @Override
  double added(Operator scan, DescribedPlan stock, CostCalculator costs) {
    return super.added(scan, stock, costs) + transition(scan, costs);
  }

  @Override
  Optional<String> hazard(DescribedPlan stock) {
    if (stock.operators.stream().anyMatch(each -> alsoConverts(each, stock))) {
      return Optional.of("it would also convert a scan of another kind");
    }
    Map<Operator, TextBound> sources = new HashMap<>();
    for (Operator source : affected(stock)) {
      FileSourceScanExec scan = stock.original(source, FileSourceScanExec.class).get();
      if (!CompatibleExpressions.hasOnlyFlatColumns(scan)) {
        return Optional.of("it reads a nested or unusual type");
      }
      Optional<TextBound> text = isOrc() ? validTextOfOrc(scan) : validTextOfLines(scan);
      if (!text.isPresent()) {
        return Optional.of(
            "it reads strings that may not be valid UTF-8, which Arrow would change");
      }
      sources.put(source, text.get());
    }
    return new MovedOperators(stock, sources).hazard();
  }

  /** Spark's CSV and JSON parsers have decoded all text but that of a corrupt record. */
  private static Optional<TextBound> validTextOfLines(FileSourceScanExec scan) {
    String corruptRecord =
        ScalaReflection.optional(scan.relation().options().get("columnNameOfCorruptRecord"))
            .orElse(scan.conf().columnNameOfCorruptRecord());
    return ArrowBatches.storedText(scan).stream()
            .anyMatch(column -> column.name().equalsIgnoreCase(corruptRecord))
        ? Optional.empty()
        : Optional.of(TextBound.ofTextFiles(scan));
  }

  private static Optional<TextBound> validTextOfOrc(FileSourceScanExec scan) {
    List<String> columns =
        ArrowBatches.storedText(scan).stream().map(Attribute::name).collect(toList());
    if (columns.isEmpty()) {
      return Optional.of(TextBound.NONE);
    }
    OptionalInt longest = OrcDictionaries.longestAscii(scan, columns);
    return longest.isPresent()
        ? Optional.of(TextBound.inRow((double) longest.getAsInt() * columns.size()))
        : Optional.empty();
  }

  /**
   * The key for ORC names an operator, not a format. Those for CSV and JSON also cover V2 scans.
   */
  private boolean alsoConverts(Operator operator, DescribedPlan stock) {
    if (!isOrc()) {
      return operator.kind() == OperatorKind.TEXT_SCAN
          && stock.original(operator, BatchScanExec.class).isPresent();
    }
    return stock
        .original(operator, FileSourceScanExec.class)
        .map(scan -> scan.relation().fileFormat())
        .filter(
            other ->
                Stream.of(
                        ParquetFileFormat.class,
                        CSVFileFormat.class,
                        JsonFileFormat.class,
                        OrcFileFormat.class)
                    .noneMatch(known -> known.isInstance(other)))
        .isPresent();
  }

  private boolean isOrc() {
    return format == OrcFileFormat.class;
  }
}
