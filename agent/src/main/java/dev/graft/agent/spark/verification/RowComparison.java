package dev.graft.agent.spark.verification;

import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.FailureClassifier;
import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.engine.Candidate;
import dev.graft.engine.Failure;
import dev.graft.engine.Veto;
import dev.graft.engine.history.Verification;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.DeserializeToObject;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.execution.SparkPlan;

/** Compares the rows of one query on Spark and on one candidate. */
public final class RowComparison {
  private static final int MAX_COLUMNS = 20;

  /** Spark names a computed column after its expression, literals included. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_]{0,63}");

  private final LogicalPlan optimized;
  private final Candidate candidate;
  private final DigestRunner runner;

  public RowComparison(LogicalPlan optimized, Candidate candidate, DigestRunner runner) {
    this.optimized = optimized;
    this.candidate = candidate;
    this.runner = runner;
  }

  public static Verification.Builder inconclusive(String reason) {
    return Verification.builder(Verification.Verdict.INCONCLUSIVE, reason);
  }

  /** An exception from Spark's run passes through, as does a cancellation. */
  public Verification.Builder run() {
    LogicalPlan rows = rowsOf(optimized);
    return rows instanceof Command
        ? inconclusive("its command has no rows to compare")
        : compare(RowComparison::rowsOf);
  }

  private Verification.Builder compare(UnaryOperator<LogicalPlan> part) {
    LogicalPlan rows = part.apply(optimized);
    DefinedColumns defined = new DefinedColumns(rows);
    if (defined.rows().level == Definedness.Level.UNDEFINED) {
      return inconclusive(defined.rows().reason);
    }
    List<Attribute> output = SparkMethod.OUTPUT.list(rows, Attribute.class);
    DigestQuery digest = new DigestQuery(output, defined);
    Supplier<InternalRow> onSpark =
        () -> runner.digest(Candidate.SPARK, runner.plan(Candidate.SPARK, part), digest);
    // Comet runs first, because its sizes tell whether Spark's heap is enough.
    SparkPlan plan = runner.plan(candidate, part);
    InternalRow comet = null;
    String failure = "";
    try {
      comet = runner.digest(candidate, plan, digest);
    } catch (Throwable e) {
      Optional<Failure> own =
          FailureClassifier.of(e).filter(how -> how.cause() == Failure.Cause.ENGINE);
      if (!own.isPresent()) {
        throw e;
      }
      failure = "it failed " + own.get().description();
    }
    Optional<Veto> unsafe =
        runner.vetoOfSpark(comet == null ? Optional.empty() : Optional.of(plan));
    if (unsafe.isPresent()) {
      return inconclusive(unsafe.get().toString());
    }
    InternalRow spark = onSpark.get();
    if (comet == null) {
      return Verification.builder(Verification.Verdict.DIFFERS, failure)
          .sparkRows(DigestQuery.count(spark))
          .fedBy(ColumnSources.of(plan, output));
    }

    SortedSet<Integer> wrong = digest.differences(spark, comet, true);
    Verification.Builder result;
    if (!wrong.isEmpty()) {
      result =
          digest.differences(spark, onSpark.get(), true).isEmpty()
              ? difference(wrong.tailSet(0), output, plan)
              : inconclusive(
                  "Spark's own rows changed between two runs, so its source or a function is not stable");
    } else if (!digest.differences(spark, comet, false).isEmpty()) {
      // Without the limit, no tie can explain a difference.
      if (!(rows instanceof Sort) && isCutOff(rows)) {
        Verification.Builder uncut =
            compare(whole -> DefinedColumns.sortBelow(part.apply(whole)).get().child());
        if (uncut.verdict() == Verification.Verdict.DIFFERS) {
          return uncut;
        }
      }
      result =
          inconclusive(
              reason(Definedness.Level.DOUBTFUL, output, defined).orElse(defined.rows().reason));
    } else {
      result =
          reason(Definedness.Level.UNDEFINED, output, defined)
              .map(reason -> inconclusive(reason + ". The rest of its rows agree"))
              .orElseGet(() -> Verification.builder(Verification.Verdict.VERIFIED, ""));
    }
    return result.sparkRows(DigestQuery.count(spark)).cometRows(DigestQuery.count(comet));
  }

  private static boolean isCutOff(LogicalPlan rows) {
    return rows.maxRows().isDefined() && DefinedColumns.sortBelow(rows).isPresent();
  }

  private static Verification.Builder difference(
      Set<Integer> positions, List<Attribute> output, SparkPlan plan) {
    List<Attribute> columns = positions.stream().map(output::get).collect(toList());
    return Verification.builder(
            Verification.Verdict.DIFFERS, columns.isEmpty() ? "its values are in other rows" : "")
        .columns(
            positions.stream()
                .limit(MAX_COLUMNS)
                .map(position -> nameOf(position, output.get(position)))
                .collect(toList()))
        .fedBy(ColumnSources.of(plan, columns.isEmpty() ? output : columns));
  }

  private static String nameOf(int position, Attribute column) {
    return "column "
        + (position + 1)
        + (PLAIN_NAME.matcher(column.name()).matches() ? " (" + column.name() + ")" : "");
  }

  private static Optional<String> reason(
      Definedness.Level level, List<Attribute> output, DefinedColumns defined) {
    return output.stream()
        .map(defined::column)
        .filter(column -> column.level == level)
        .map(column -> column.reason)
        .findFirst();
  }

  /** The rows that a write takes, or that are turned into objects. */
  private static LogicalPlan rowsOf(LogicalPlan plan) {
    List<LogicalPlan> children = SparkMethod.CHILDREN.list(plan, LogicalPlan.class);
    boolean consumes =
        plan instanceof Command
            || plan instanceof DeserializeToObject
            || ScalaReflection.className(plan).equals("WriteFiles");
    return consumes && children.size() == 1 ? rowsOf(children.get(0)) : plan;
  }
}
