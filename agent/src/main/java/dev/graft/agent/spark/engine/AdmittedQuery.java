package dev.graft.agent.spark.engine;

import dev.graft.config.Settings;
import dev.graft.engine.Candidate;
import dev.graft.engine.EngineKeys;
import dev.graft.engine.Feature;
import java.util.EnumSet;
import java.util.Set;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.internal.SessionState;

/** A query that the optimizer takes, with what its session says of it now. */
final class AdmittedQuery {
  final QueryExecution queryExecution;
  final SessionState session;
  final Settings settings;
  final LoadedComet comet;

  /** The features that lack a hook. */
  final Set<Feature> missing;

  /** Those that have their hooks, and that the settings do not leave off. */
  final Set<Feature> features = EnumSet.allOf(Feature.class);

  AdmittedQuery(
      QueryExecution queryExecution,
      SessionState session,
      Settings settings,
      LoadedComet comet,
      Set<Feature> missing) {
    this.queryExecution = queryExecution;
    this.session = session;
    this.settings = settings;
    this.comet = comet;
    this.missing = missing;
    features.removeIf(feature -> missing.contains(feature) || !feature.isWantedIn(settings));
  }

  /** What Spark's own preparation is for, and what runs if the decision fails. */
  Candidate defaultCandidate() {
    return Candidate.plain(settings.get(EngineKeys.MODE).defaultEngine());
  }
}
