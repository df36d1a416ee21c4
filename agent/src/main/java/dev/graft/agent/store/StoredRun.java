package dev.graft.agent.store;

import static java.util.Objects.requireNonNull;

import dev.graft.engine.DecisionBasis;
import dev.graft.engine.Failure;
import dev.graft.engine.cardinality.MeasuredSizes;
import dev.graft.engine.history.Run;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run as a file has it. Gson binds the fields by name, and one that a file lacks stays null. */
final class StoredRun {
  @Nullable String id;
  @Nullable Long startedAt;
  @Nullable String candidate;
  @Nullable String basis;
  @Nullable Number estimatedSpeedup;
  @Nullable Number threshold;
  @Nullable Number inputBytes;
  @Nullable Boolean cold;
  @Nullable String outcome;
  @Nullable Number millis;

  // Format 1 has none of these.
  @Nullable String driver;
  @Nullable Number elapsedMillis;
  @Nullable String failure;
  @Nullable String failureCause;
  @Nullable String sparkVeto;
  @Nullable String engine;
  @Nullable Number clockLag;
  @Nullable Number planningMillis;
  @Nullable StoredSizes sizes;
  @Nullable StoredDetails details;

  static StoredRun of(Run run) {
    StoredRun stored = new StoredRun();
    stored.id = run.id();
    stored.startedAt = run.startedAt();
    stored.candidate = run.candidate();
    stored.basis = run.basis().name().toLowerCase(Locale.ROOT);
    stored.estimatedSpeedup = run.estimate();
    stored.threshold = run.threshold();
    stored.inputBytes = Math.round(run.inputBytes());
    stored.cold = run.cold();
    stored.outcome = run.outcome().name().toLowerCase(Locale.ROOT);
    stored.millis = Math.round(run.millis());
    stored.sizes = run.sizes().isEmpty() ? null : StoredSizes.of(run.sizes());
    stored.driver = run.driver();
    stored.elapsedMillis = Math.round(run.elapsedMillis());
    stored.failure = run.failure().map(Failure::exceptionClass).orElse(null);
    stored.failureCause =
        run.failure().map(failure -> failure.cause().name().toLowerCase(Locale.ROOT)).orElse(null);
    stored.sparkVeto = run.sparkVeto().isEmpty() ? null : run.sparkVeto();
    stored.engine = run.engine().isEmpty() ? null : run.engine();
    stored.clockLag = run.clockLag() == 0 ? null : run.clockLag();
    stored.planningMillis = Math.round(run.planningMillis());
    stored.details = run.details().map(StoredDetails::of).orElse(null);
    return stored;
  }

  Run.Builder toBuilder() {
    return Run.builder()
        .id(requireNonNull(id))
        .startedAt(requireNonNull(startedAt))
        .candidate(requireNonNull(candidate))
        .basis(DecisionBasis.valueOf(HistoryJson.upperCase(basis)))
        .estimate(HistoryJson.amount(estimatedSpeedup))
        .threshold(HistoryJson.amount(threshold))
        .inputBytes(HistoryJson.amount(inputBytes))
        .cold(requireNonNull(cold))
        .outcome(Run.Outcome.valueOf(HistoryJson.upperCase(outcome)))
        .millis(HistoryJson.amount(millis))
        .sizes(sizes == null ? MeasuredSizes.NONE : sizes.toSizes())
        .driver(driver == null ? "" : driver)
        .elapsedMillis(elapsedMillis == null ? 0 : HistoryJson.amount(elapsedMillis))
        .failure(
            Optional.ofNullable(failure)
                .map(
                    name ->
                        Failure.of(
                            name, Failure.Cause.valueOf(HistoryJson.upperCase(failureCause)))))
        .engine(engine == null ? "" : engine)
        .clockLag(clockLag == null ? 0 : Math.round(HistoryJson.amount(clockLag)))
        .planningMillis(planningMillis == null ? 0 : HistoryJson.amount(planningMillis))
        .details(Optional.ofNullable(details).map(StoredDetails::toDetails))
        .sparkVeto(sparkVeto == null ? "" : sparkVeto);
  }
}
