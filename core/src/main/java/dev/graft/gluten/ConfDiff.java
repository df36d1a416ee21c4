package dev.graft.gluten;

import static java.util.stream.Collectors.toCollection;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Compares settings without showing their values. */
public final class ConfDiff {
  private ConfDiff() {}

  /** The keys, in order, that only one side has or whose values differ. */
  public static Set<String> between(Map<?, ?> one, Map<?, ?> other) {
    return Stream.concat(one.keySet().stream(), other.keySet().stream())
        .filter(key -> !Objects.equals(one.get(key), other.get(key)))
        .map(String::valueOf)
        .collect(toCollection(TreeSet::new));
  }
}
