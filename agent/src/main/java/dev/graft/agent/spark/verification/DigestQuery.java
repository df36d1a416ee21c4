package dev.graft.agent.spark.verification;

import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StructType;

/**
 * The aggregate that turns a result into one row: its count, a sum of hashes for each column, and
 * one for whole rows. It is written in SQL, because executors do not have Graft's classes.
 *
 * <p>A floating-point result cannot be hashed, because rounding it first only moves the boundary at
 * which two right answers part. Its logarithms are summed instead, once plainly and once with a
 * weight that is drawn from the rest of the row, and the sums are compared with a tolerance.
 */
public final class DigestQuery {
  /** Stands for the count and for whole rows, in place of a column's position. */
  static final int ROWS = -1;

  private static final double TOLERANCE = 1e-6;

  /** Errors in different rows mostly cancel, so they grow with the root of their number. */
  private static final double TOLERANCE_PER_ROW = 1e-9;

  private static final double TOLERANCE_OF_SUM = 1e-12;

  /** Doubles agree only within this share of the tolerances. Up to the whole, nothing is proved. */
  private static final double SHARE_FOR_DOUBLES = 1e-4;

  /**
   * A sum below this may be what is left of large values that cancel, or a value that is really
   * small.
   */
  private static final double NEAR_ZERO = 0.01;

  /** The result's own schema, with plain names. */
  public final StructType schema;

  private final List<String> values = new ArrayList<>(singletonList("0 AS nothing"));
  private final List<Sum> sums = new ArrayList<>();

  DigestQuery(List<Attribute> output, DefinedColumns defined) {
    StructType own = new StructType();
    for (Attribute column : output) {
      own = own.add(column.name(), column.dataType());
    }
    schema = (StructType) ValueHash.plainType(own);
    boolean areRowsSure = defined.rows().level == Definedness.Level.DEFINED;
    sums.add(new Sum("count(*)", ROWS, areRowsSure, false));
    List<String> sureHashes = new ArrayList<>(singletonList("nothing"));
    List<String> allHashes = new ArrayList<>(sureHashes);
    List<Sum> logarithms = new ArrayList<>();
    for (int position = 0; position < output.size(); position++) {
      Definedness column = defined.column(output.get(position));
      boolean isSure = column.level == Definedness.Level.DEFINED;
      if (column.level != Definedness.Level.UNDEFINED) {
        String hash = addHash(position, column.form);
        if (isSure) {
          sureHashes.add(hash);
        }
        allHashes.add(hash);
        sums.add(Sum.ofHash(hash, position, isSure));
        if (column.form == Definedness.Form.APPROXIMATE) {
          logarithms.add(new Sum(addLogarithm(position), position, isSure, true));
        }
      }
    }
    String sureRow = "xxhash64(" + String.join(", ", sureHashes) + ")";
    sums.add(Sum.ofHash(sureRow, ROWS, areRowsSure));
    if (allHashes.size() > sureHashes.size()) {
      sums.add(Sum.ofHash("xxhash64(" + String.join(", ", allHashes) + ")", ROWS, false));
    }
    // Between 1 and 2 in size, so that no row's change is scaled away.
    String weight =
        "(shiftright(" + sureRow + ", 11) / 4503599627370496e0 + if(" + sureRow + " < 0, -1, 1))";
    for (Sum each : logarithms) {
      sums.add(new Sum("sum(" + each.sql + ")", each.column, each.isSure, true));
      sums.add(new Sum("sum(" + each.sql + " * " + weight + ")", ROWS, each.isSure, true));
    }
    // These tie such columns to each other, which no hash does.
    for (int index = 1; index < logarithms.size(); index++) {
      Sum one = logarithms.get(index - 1);
      Sum other = logarithms.get(index);
      sums.add(
          new Sum(
              "sum(" + one.sql + " * " + other.sql + ") / 100",
              ROWS,
              one.isSure && other.isSure,
              true));
    }
  }

  /** What to select from the result first. */
  public String[] values() {
    return values.toArray(new String[0]);
  }

  /** What to select from those values. */
  public String[] aggregates() {
    return sums.stream().map(sum -> "coalesce(" + sum.sql + ", 0)").toArray(String[]::new);
  }

  static long count(InternalRow digest) {
    return digest.getLong(0);
  }

  /** The positions of the columns in which two digests differ, and {@link #ROWS}. */
  SortedSet<Integer> differences(InternalRow one, InternalRow other, boolean onlySure) {
    SortedSet<Integer> found = new TreeSet<>();
    for (int index = 0; index < sums.size(); index++) {
      Sum sum = sums.get(index);
      double share = !onlySure && isOfDoubles(sum) ? SHARE_FOR_DOUBLES : 1;
      boolean agrees =
          sum.isApproximate
              ? isClose(one.getDouble(index), other.getDouble(index), count(one), share)
              : one.getLong(index) == other.getLong(index);
      boolean isSure =
          sum.isSure
              && !(sum.isApproximate && isNearZero(one.getDouble(index), other.getDouble(index)));
      if (!agrees && (isSure || !onlySure)) {
        found.add(sum.column);
      }
    }
    return found;
  }

  /** Whether the count and all that is hashed agree, where that proves something. */
  boolean agreesInExactValues(InternalRow one, InternalRow other) {
    return IntStream.range(0, sums.size())
        .filter(index -> sums.get(index).isSure && !sums.get(index).isApproximate)
        .allMatch(index -> one.getLong(index) == other.getLong(index));
  }

  private boolean isOfDoubles(Sum sum) {
    return sum.column != ROWS && schema.fields()[sum.column].dataType() instanceof DoubleType;
  }

  private static boolean isClose(double one, double other, long rows, double share) {
    double tolerance =
        isNearZero(one, other)
            ? TOLERANCE * Math.abs(one) + TOLERANCE_PER_ROW
            : TOLERANCE + TOLERANCE_PER_ROW * Math.sqrt((double) rows);
    return Math.abs(one - other) <= share * tolerance + TOLERANCE_OF_SUM * Math.abs(one);
  }

  private static boolean isNearZero(double one, double other) {
    return Math.max(Math.abs(one), Math.abs(other)) < NEAR_ZERO;
  }

  /** Of a floating-point result, only a null, a NaN or an infinity is hashed. */
  private String addHash(int position, Definedness.Form form) {
    String column = ValueHash.field(position);
    String value =
        form == Definedness.Form.APPROXIMATE
            ? "if(" + isFinite(column) + ", 0, " + column + ")"
            : column;
    values.add(
        ValueHash.sql(
                value, schema.fields()[position].dataType(), form != Definedness.Form.UNORDERED)
            + " AS hash"
            + position);
    return "hash" + position;
  }

  /** Its error is relative for a large value, and absolute near zero, where a sum may cancel. */
  private String addLogarithm(int position) {
    String column = ValueHash.field(position);
    values.add(
        "if("
            + isFinite(column)
            + ", signum("
            + column
            + ") * log1p(abs("
            + column
            + ")), 0) AS logarithm"
            + position);
    return "logarithm" + position;
  }

  private static String isFinite(String column) {
    return "abs(" + column + ") < double('Infinity')";
  }

  /** One column of the digest. */
  private static final class Sum {
    final String sql;
    final int column;

    /** Whether a difference in it proves that one answer is wrong. */
    final boolean isSure;

    final boolean isApproximate;

    Sum(String sql, int column, boolean isSure, boolean isApproximate) {
      this.sql = sql;
      this.column = column;
      this.isSure = isSure;
      this.isApproximate = isApproximate;
    }

    /** Of 28 bits each, so that 68 billion equal values do not overflow. */
    static Sum ofHash(String hash, int column, boolean isSure) {
      return new Sum("sum(shiftright(" + hash + ", 36))", column, isSure, false);
    }
  }
}
