package dev.graft.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the key that a misspelt one was meant to be. */
public final class KeySpelling {
  private static final int MAX_TYPOS = 2;

  private KeySpelling() {}

  /**
   * If the key starts with the prefix but for one wrong, missing, extra or swapped letter, returns
   * the key with that corrected. This is quick enough to ask of every key of a session.
   */
  public static Optional<String> correctPrefix(String key, String prefix) {
    int same = 0;
    while (same < prefix.length() && key.regionMatches(true, same, prefix, same, 1)) {
      same++;
    }
    // How many letters the typo takes in the key, and how many of the prefix it stands for.
    for (int[] typo : new int[][] {{1, 1}, {0, 1}, {1, 0}, {2, 2}}) {
      int rest = prefix.length() - same - typo[1];
      if (rest >= 0
          && key.regionMatches(true, same + typo[0], prefix, same + typo[1], rest)
          && (typo[0] < 2
              || (key.charAt(same) == prefix.charAt(same + 1)
                  && key.charAt(same + 1) == prefix.charAt(same)))) {
        return Optional.of(prefix + key.substring(same + typo[0] + rest));
      }
    }
    return Optional.empty();
  }

  /** The nearest of the defined keys, if the key is near enough to be a misspelling of it. */
  public static Optional<String> intended(String key, Collection<String> defined) {
    return defined.stream()
        .filter(each -> Math.abs(each.length() - key.length()) <= MAX_TYPOS)
        .filter(each -> isMisspellingOf(each, key))
        .min(Comparator.comparingInt(each -> edits(key, each)));
  }

  static boolean isMisspellingOf(String defined, String key) {
    return edits(key, defined) <= MAX_TYPOS;
  }

  static String nearest(String key, List<Setting<?>> definitions) {
    return definitions.stream()
        .map(definition -> definition.keyLike(key))
        .min(Comparator.comparingInt(each -> edits(key, each)))
        .orElse(key);
  }

  private static int edits(String from, String to) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(from.toLowerCase(Locale.ROOT), to.toLowerCase(Locale.ROOT));
  }
}
