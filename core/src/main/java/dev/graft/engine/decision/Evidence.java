package dev.graft.engine.decision;

import com.google.auto.value.AutoValue;
import dev.graft.engine.Binding;
import dev.graft.engine.FailedAttempt;
import dev.graft.engine.history.QueryHistory;
import java.util.List;
import java.util.Optional;

/** What has happened to a query so far. */
@AutoValue
public abstract class Evidence {
  /** Where the history comes from. */
  public enum Source {
    DIRECTORY,
    /** No directory is set, so there are only this application's failures and verdicts. */
    MEMORY,
    /** The same, because the directory cannot be read. */
    UNREADABLE
  }

  Evidence() {}

  public static Evidence of(
      Source source,
      Optional<QueryHistory> history,
      List<FailedAttempt> failedAttempts,
      List<Binding> bindings) {
    return new AutoValue_Evidence(source, history, failedAttempts, bindings);
  }

  abstract Source source();

  /** With the runs that count now. It is empty if the query has not even needed a fingerprint. */
  abstract Optional<QueryHistory> history();

  abstract List<FailedAttempt> failedAttempts();

  abstract List<Binding> bindings();
}
