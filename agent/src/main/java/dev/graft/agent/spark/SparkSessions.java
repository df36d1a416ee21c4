package dev.graft.agent.spark;

import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.internal.SessionState;
import scala.Function0;

/** Reaches Spark's context, and a session, whose class differs between Spark 3 and 4. */
public final class SparkSessions {
  private SparkSessions() {}

  public static Optional<SparkContext> activeContext() {
    return ScalaReflection.optional(SparkContext$.MODULE$.getActive());
  }

  public static SessionState stateOf(QueryExecution query) {
    return state(SparkMethod.SPARK_SESSION.call(query));
  }

  public static SessionState state(Object session) {
    return (SessionState) SparkMethod.SESSION_STATE.call(session);
  }

  /** Spark's rules read the settings of the active session. */
  @SuppressWarnings("unchecked")
  public static <T> T withActive(QueryExecution query, Function0<T> work) {
    return (T) SparkMethod.WITH_ACTIVE.call(SparkMethod.SPARK_SESSION.call(query), work);
  }
}
