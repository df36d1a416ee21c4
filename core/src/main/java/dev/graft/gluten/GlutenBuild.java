package dev.graft.gluten;

import static java.util.stream.Collectors.toList;

import com.google.auto.value.AutoValue;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a Gluten jar tells without running. Jobs and both commands take their mode from it. */
@AutoValue
public abstract class GlutenBuild {
  GlutenBuild() {}

  /**
   * Finds the built-in lists that fit a jar.
   *
   * @param revision the commit that it was built from, or empty
   * @param namedKeys the keys, and starts of keys, that its two methods spell out
   */
  public static GlutenBuild of(String version, String revision, Set<String> namedKeys) {
    GlutenVersion nearest = GlutenVersion.nearest(version);
    // A late snapshot already has the lists of its release.
    GlutenVersion lists =
        nearest
            .release()
            .filter(
                release ->
                    unknownTo(release, namedKeys).size() < unknownTo(nearest, namedKeys).size())
            .orElse(nearest);
    List<String> unknown = unknownTo(lists, namedKeys);
    String reason = null;
    if (!nearest.reported().equals(version)) {
      reason = "this version's lists are not built in";
    } else if (nearest.isSnapshot()
        && !revision.isEmpty()
        && !revision.startsWith(lists.commit())) {
      reason = "this commit's lists are not built in";
    } else if (!unknown.isEmpty()) {
      reason = "it names keys that this version does not: " + String.join(", ", unknown);
    }
    return new AutoValue_GlutenBuild(version, lists, Optional.ofNullable(reason));
  }

  /** The version as Gluten reports it. */
  public abstract String version();

  /** The version whose lists and corrections apply. */
  public abstract GlutenVersion lists();

  /** Why it is in overlay mode from the start, if it is. */
  public abstract Optional<String> overlayReason();

  private static List<String> unknownTo(GlutenVersion version, Set<String> namedKeys) {
    List<String> known =
        BuiltInDeclarations.stock(version, "velox").stream()
            .flatMap(DeliveryRule::keys)
            .collect(toList());
    return namedKeys.stream()
        .filter(named -> known.stream().noneMatch(key -> key.startsWith(named)))
        .sorted()
        .collect(toList());
  }
}
