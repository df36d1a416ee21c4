package dev.graft.engine;

import static java.util.Collections.singletonList;

import dev.graft.api.Operator;
import dev.graft.config.Settings;
import dev.graft.engine.cardinality.Operators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Lists the candidates of a query. Stock Comet always comes first. */
public final class CandidateGenerator {
  private final Settings settings;
  private final boolean hasSwitches;
  private final Predicate<String> isSetByUser;

  /** Takes a test for the Comet keys on which the user has already decided. */
  public CandidateGenerator(Settings settings, String cometVersion, Predicate<String> isSetByUser) {
    this.settings = settings;
    this.hasSwitches = CometVersions.isAtLeast(cometVersion, CometSwitch.SINCE);
    this.isSetByUser = isSetByUser;
  }

  /** For a built-in candidate, the settings under which a plan shows whether it has any effect. */
  public static Optional<Candidate> previewOf(Candidate candidate) {
    return Arrays.stream(CometSwitch.values())
        .filter(each -> each.label.equals(candidate.name()))
        .findFirst()
        .map(CometSwitch::preview);
  }

  /** Stock Comet and plain Spark. Takes Comet's plan. */
  public List<Candidate> engines(Operator plan) {
    // AQE may yet convert a plan that has no Comet operator, which a high threshold forbids.
    return Operators.hasComet(plan) || settings.get(EngineKeys.THRESHOLD) > 1
        ? Arrays.asList(Candidate.COMET, Candidate.SPARK)
        : singletonList(Candidate.COMET);
  }

  /** The engines, and Comet with other settings. */
  public List<Candidate> all(Operator plan) {
    Map<String, Map<String, String>> own = settings.members(EngineKeys.CANDIDATE);
    List<Operator> operators = plan.flatten();
    List<Candidate> candidates = new ArrayList<>(engines(plan));
    for (CometSwitch each : CometSwitch.values()) {
      if (hasSwitches
          && !own.containsKey(each.label)
          && each.spellings().noneMatch(isSetByUser)
          && operators.stream().anyMatch(each.replaces)) {
        candidates.add(each.candidate());
      }
    }
    own.forEach(
        (name, pairs) -> {
          if (!pairs.isEmpty()) {
            // Other settings under an old name are another candidate, with no history.
            String version = Integer.toHexString(pairs.toString().hashCode());
            candidates.add(Candidate.comet(name + "@" + version, pairs));
          }
        });
    return candidates;
  }
}
