package dev.graft.delivery;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a method did: its result, or the class of its exception. */
final class Outcome {
  private final @Nullable Map<String, String> result;
  private final @Nullable Class<?> thrown;

  private Outcome(@Nullable Map<String, String> result, @Nullable Class<?> thrown) {
    this.result = result;
    this.thrown = thrown;
  }

  static Outcome of(Supplier<Map<String, String>> method) {
    try {
      return new Outcome(method.get(), null);
    } catch (Exception e) {
      return new Outcome(null, e.getClass());
    }
  }

  Optional<Map<String, String>> result() {
    return Optional.ofNullable(result);
  }

  /** How the other one differs, in words that hold no value. */
  Optional<String> difference(Outcome other) {
    Map<String, String> ours = result;
    Map<String, String> theirs = other.result;
    if (ours == null || theirs == null) {
      return Objects.equals(thrown, other.thrown)
          ? Optional.empty()
          : Optional.of("the values that it rejects");
    }
    Set<String> keys = new TreeSet<>(ours.keySet());
    keys.addAll(theirs.keySet());
    keys.removeIf(key -> Objects.equals(ours.get(key), theirs.get(key)));
    return keys.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", keys));
  }
}
