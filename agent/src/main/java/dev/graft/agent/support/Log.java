package dev.graft.agent.support;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes to the logger {@code dev.graft}, and gives each warning once. */
public final class Log {
  /** Each topic has its own limit, so that a flood of one kind cannot silence another. */
  public enum Topic {
    EXCEPTIONS,
    STATUS,
    SETTINGS,
    UNKNOWN_KEYS,
    VETOES,
    HISTORY,

    VERIFICATION,
    GLUTEN
  }

  private static final int MAX_WARNINGS_PER_TOPIC = 1000;

  private final Map<Topic, Set<String>> logged;
  private final Topic topic;

  public Log() {
    this(new ConcurrentHashMap<>(), Topic.EXCEPTIONS);
  }

  private Log(Map<Topic, Set<String>> logged, Topic topic) {
    this.logged = logged;
    this.topic = topic;
  }

  /** The same log, for the warnings of another topic. */
  public Log about(Topic other) {
    return new Log(logged, other);
  }

  public void info(String message) {
    logger().info(message);
  }

  public void infoOnce(String message) {
    if (isNew(message)) {
      info(message);
    }
  }

  /** For an event that an operator should hear of each time. */
  public void warn(String message) {
    write(message);
  }

  public void warnOnce(String message) {
    warnOnce(message, message);
  }

  /** Gives only the first warning of its kind. */
  public void warnOnce(String kind, String message) {
    if (isNew(kind)) {
      warn(message);
    }
  }

  /**
   * Reports an exception that Graft survived, once for each kind. The stack trace goes to DEBUG.
   *
   * @param consequence what failed, and what happens instead
   */
  public void exception(String consequence, Throwable thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    String kind =
        thrown instanceof GraftException ? thrown.getMessage() : thrown.getClass().getName();
    if (isNew(consequence + kind)) {
      warn(consequence + ": " + Exceptions.describe(thrown));
      logger().debug("{}{}", consequence, Exceptions.trace(thrown));
    }
  }

  private boolean isNew(String kind) {
    Set<String> kinds = logged.computeIfAbsent(topic, unused -> ConcurrentHashMap.newKeySet());
    if (kinds.size() < MAX_WARNINGS_PER_TOPIC) {
      return kinds.add(kind);
    }
    String last =
        "graft has given "
            + MAX_WARNINGS_PER_TOPIC
            + " warnings about "
            + topic.name().toLowerCase(Locale.ROOT).replace('_', ' ')
            + ", and gives no more of them";
    if (kinds.add(last)) {
      warn(last);
    }
    return false;
  }

  @SuppressWarnings("SystemOut")
  private static void write(String message) {
    try {
      logger().warn(message);
    } catch (NoClassDefFoundError e) {
      // Spark, and with it SLF4J, sits in a loader that the agent cannot see.
      System.err.println(message);
    }
  }

  private static Logger logger() {
    return LoggerFactory.getLogger("dev.graft");
  }
}
