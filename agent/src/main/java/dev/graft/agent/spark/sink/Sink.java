package dev.graft.agent.spark.sink;

import java.io.IOException;
import java.util.Optional;

/** Where the rows of one execution go. A new kind of target is added to {@link Sinks}. */
public interface Sink {
  /** Why a failed attempt must not be repeated, in words that complete "because". */
  Optional<String> reasonNotToRetry();

  /** Removes what a failed attempt has left. Takes whether some of its tasks have yet to end. */
  default void cleanUp(boolean hasRunningTasks) throws IOException {}
}
