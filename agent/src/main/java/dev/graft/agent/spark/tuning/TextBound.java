package dev.graft.agent.spark.tuning;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.ScanFiles;
import dev.graft.agent.spark.size.SizeBounds;
import java.util.Comparator;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/** The most bytes of text that an operator puts out in one row, in one task and in all. */
final class TextBound {
  static final TextBound NONE = inAll(0);

  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;

  private final double row;
  private final double task;
  private final double all;

  private TextBound(double row, double task, double all) {
    this.row = row;
    this.task = task;
    this.all = all;
  }

  static TextBound inAll(double bytes) {
    return new TextBound(bytes, bytes, bytes);
  }

  static TextBound inRow(double bytes) {
    return new TextBound(bytes, UNBOUNDED, UNBOUNDED);
  }

  /** A task reads only its split of CSV or JSON files, unless they are compressed. */
  static TextBound ofTextFiles(FileSourceScanExec scan) {
    // Each column is bounded by the size of the files, and so are all of them together.
    double all =
        ArrowBatches.storedText(scan).stream()
            .mapToDouble(SizeBounds.of(scan)::variableBytes)
            .max()
            .orElse(0);
    if (all == 0 || all == UNBOUNDED || !isSplitBySize(scan)) {
      return inAll(all);
    }
    double task = Math.min(all, (double) scan.conf().filesMaxPartitionBytes() + wholeFile(scan));
    return new TextBound(task, task, all);
  }

  TextBound plus(TextBound other) {
    return new TextBound(row + other.row, task + other.task, all + other.all);
  }

  /** For rows that one task may get from all the others. */
  TextBound gathered() {
    return new TextBound(row, all, all);
  }

  /** For rows that a join may repeat any number of times. */
  TextBound repeated() {
    return row == 0 ? NONE : inRow(row);
  }

  boolean fitsInBatch(SparkPlan node) {
    return Math.min(task, row * ArrowBatches.rows(node)) <= ArrowBatches.roomForText(node);
  }

  private static boolean isSplitBySize(FileSourceScanExec scan) {
    return !scan.bucketedScan() && !scan.conf().contains("spark.sql.files.maxPartitionNum");
  }

  /** The largest file, if one task must read it all, as with {@code multiLine}. */
  private static double wholeFile(FileSourceScanExec scan) {
    HadoopFsRelation relation = scan.relation();
    Object session = SparkMethod.RELATION_SESSION.call(relation);
    return ScanFiles.list(scan).stream()
        .max(Comparator.comparingLong(FileStatus::getLen))
        .filter(
            file ->
                !(Boolean)
                    ScalaReflection.call(
                        relation.fileFormat(),
                        "isSplitable",
                        session,
                        relation.options(),
                        file.getPath()))
        .map(FileStatus::getLen)
        .orElse(0L);
  }
}
