package dev.graft.delivery;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Remembers the settings that have been examined, so that a call with nothing new in it costs one
 * look-up for each. It keeps hashes of values, never the values.
 */
final class Sieve {
  /** Further keys count as new in every call, which is slower and still right. */
  private static final int MAX_KEYS = 50_000;

  /** A key with this many examined values is taken to behave alike for all. */
  private static final int MAX_VALUES = 64;

  private static final int[] UNREAD = {};

  /** For each key, the hashes of its examined values. An array is replaced, never changed. */
  private final Map<String, int[]> examined = new ConcurrentHashMap<>();

  private final Predicate<String> isRead;
  private final Host host;

  Sieve(Predicate<String> isRead, Host host) {
    this.isRead = isRead;
    this.host = host;
  }

  Sifted sift(Call call) {
    Sifted sifted = new Sifted();
    call.forEachSetting(sifted);
    return sifted;
  }

  void remember(Map<String, String> conf) {
    conf.forEach(
        (key, value) -> {
          if (examined.containsKey(key) || !isFull()) {
            if (isRead.test(key)) {
              examined.merge(key, new int[] {hash(key, value)}, Sieve::join);
            } else {
              examined.put(key, UNREAD);
            }
          }
        });
  }

  private static int[] join(int[] known, int[] added) {
    if (covers(known, added[0])) {
      return known;
    }
    int[] joined = Arrays.copyOf(known, known.length + 1);
    joined[known.length] = added[0];
    return joined;
  }

  private static boolean covers(int[] known, int hash) {
    for (int each : known) {
      if (each == hash) {
        return true;
      }
    }
    return known.length >= MAX_VALUES;
  }

  private boolean isFull() {
    return examined.size() >= MAX_KEYS;
  }

  /** A key may become static later, and the two sides may then part ways. */
  private int hash(String key, String value) {
    return 2 * Objects.hashCode(value) + (host.isStatic(key) ? 1 : 0);
  }

  /** The settings of one call that matter, which are complete only if none of them is new. */
  final class Sifted implements BiConsumer<String, String> {
    final Map<String, String> conf = new HashMap<>(128);
    boolean hasAnythingNew;

    @Override
    public void accept(String key, String value) {
      int[] values = examined.get(key);
      if (values == null) {
        hasAnythingNew = true;
      } else if (values.length > 0) {
        conf.put(key, value);
        hasAnythingNew |= !covers(values, hash(key, value));
      }
    }
  }
}
