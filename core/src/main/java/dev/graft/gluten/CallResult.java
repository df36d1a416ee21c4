package dev.graft.gluten;

import static java.util.Collections.emptyMap;

import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A method's result, or the fact that it threw. What callers see is always Gluten's exception. */
final class CallResult {
  private final @Nullable Map<String, String> result;

  private CallResult(@Nullable Map<String, String> result) {
    this.result = result;
  }

  static CallResult of(Supplier<Map<String, String>> method) {
    try {
      return new CallResult(method.get());
    } catch (Exception e) {
      return new CallResult(null);
    }
  }

  Optional<Map<String, String>> result() {
    return Optional.ofNullable(result);
  }

  /** The keys that it has and the other lacks. */
  Set<String> keysBeyond(CallResult other) {
    Set<String> keys = new HashSet<>(result().orElse(emptyMap()).keySet());
    keys.removeAll(other.result().orElse(emptyMap()).keySet());
    return keys;
  }

  /** How the other one differs, in words that hold no value. */
  Optional<String> difference(CallResult other) {
    Map<String, String> ours = result;
    Map<String, String> theirs = other.result;
    if (ours == null || theirs == null) {
      return ours == null && theirs == null
          ? Optional.empty()
          : Optional.of("the values that it rejects");
    }
    return ours.equals(theirs)
        ? Optional.empty()
        : Optional.of(String.join(", ", ConfDiff.between(ours, theirs)));
  }
}
