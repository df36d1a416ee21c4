package dev.graft.agent.store;

import static java.util.Objects.requireNonNull;

import dev.graft.engine.history.VerdictKey;
import dev.graft.engine.history.Verification;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A verification as a file has it. */
final class StoredVerification {
  long startedAt;
  @Nullable String candidate;
  int settings;
  int variant = VerdictKey.UNKNOWN_VARIANT;
  long millis;
  @Nullable String verdict;
  @Nullable String reason;
  @Nullable List<String> columns;
  @Nullable Long sparkRows;
  @Nullable Long cometRows;
  @Nullable List<String> fedBy;

  static StoredVerification of(Verification verification) {
    StoredVerification stored = new StoredVerification();
    stored.startedAt = verification.startedAt();
    stored.candidate = verification.candidate();
    stored.settings = verification.key().settings();
    stored.variant = verification.key().variant();
    stored.millis = Math.round(verification.millis());
    stored.verdict = verification.verdict().name().toLowerCase(Locale.ROOT);
    stored.reason = verification.reason();
    stored.columns = verification.columns();
    verification.sparkRows().ifPresent(rows -> stored.sparkRows = rows);
    verification.cometRows().ifPresent(rows -> stored.cometRows = rows);
    stored.fedBy = verification.fedBy();
    return stored;
  }

  Verification toVerification() {
    Verification.Builder builder =
        Verification.builder(
                Verification.Verdict.valueOf(HistoryJson.upperCase(verdict)),
                requireNonNull(reason))
            .startedAt(startedAt)
            .candidate(requireNonNull(candidate))
            .key(VerdictKey.of(settings, variant))
            .millis(HistoryJson.amount(millis))
            .columns(requireNonNull(columns))
            .fedBy(requireNonNull(fedBy));
    Optional.ofNullable(sparkRows).ifPresent(builder::sparkRows);
    Optional.ofNullable(cometRows).ifPresent(builder::cometRows);
    return builder.build();
  }
}
