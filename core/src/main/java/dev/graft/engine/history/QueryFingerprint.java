package dev.graft.engine.history;

import com.google.auto.value.AutoValue;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names a recurring query: the hash of its shape, and the size at which it was first seen. */
@AutoValue
public abstract class QueryFingerprint {
  private static final Pattern TEXT = Pattern.compile("([0-9a-f]{16})-([0-9]{1,2})");

  /** An input may double twice, or halve twice, and the query is still the same. */
  private static final int DOUBLINGS = 2;

  QueryFingerprint() {}

  public static QueryFingerprint of(long shape, double inputBytes) {
    double doublings = Math.log(Math.max(1, inputBytes / Run.LEAST_BYTES)) / Math.log(2);
    return new AutoValue_QueryFingerprint(shape, (int) Math.min(99, Math.round(doublings)));
  }

  public static Optional<QueryFingerprint> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(
            new AutoValue_QueryFingerprint(
                Long.parseUnsignedLong(parts.group(1), 16), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  abstract long shape();

  abstract int size();

  /**
   * The known query that this one is, or else this one. Fixed classes of size would split the runs
   * of a query whose input wavers around a boundary.
   */
  public QueryFingerprint among(Collection<QueryFingerprint> known) {
    return known.stream()
        .filter(other -> other.shape() == shape() && distance(other) <= DOUBLINGS)
        .min(Comparator.comparingInt(this::distance).thenComparingInt(QueryFingerprint::size))
        .orElse(this);
  }

  /** The part that stays the same however much the input grows. */
  public String shapeText() {
    return toString().substring(0, toString().indexOf('-'));
  }

  private int distance(QueryFingerprint other) {
    return Math.abs(other.size() - size());
  }

  @Override
  public final String toString() {
    String hex = Long.toHexString(shape());
    return "0000000000000000".substring(hex.length()) + hex + "-" + size();
  }
}
