package dev.graft.delivery;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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

  private static final Set<Integer> UNREAD = ConcurrentHashMap.newKeySet();

  private final Map<String, Set<Integer>> examined = new ConcurrentHashMap<>();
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
          Set<Integer> values = examined.get(key);
          if (values == null && !isFull()) {
            values =
                examined.computeIfAbsent(
                    key, unused -> isRead.test(key) ? ConcurrentHashMap.newKeySet() : UNREAD);
          }
          if (values != null && values != UNREAD && values.size() < MAX_VALUES) {
            values.add(hash(key, value));
          }
        });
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
    boolean hasNewKey;
    boolean hasAnythingNew;

    @Override
    public void accept(String key, String value) {
      Set<Integer> values = examined.get(key);
      if (values == null) {
        hasNewKey = !isFull();
        hasAnythingNew = true;
      } else if (values != UNREAD) {
        conf.put(key, value);
        hasAnythingNew |= !values.contains(hash(key, value)) && values.size() < MAX_VALUES;
      }
    }
  }
}
