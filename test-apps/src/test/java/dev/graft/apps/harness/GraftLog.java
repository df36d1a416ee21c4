package dev.graft.apps.harness;

import dev.graft.agent.runtime.GraftRuntime;
import dev.graft.agent.support.Log;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects what Graft logs in this JVM during a test. */
public final class GraftLog extends AbstractAppender
    implements BeforeEachCallback, AfterEachCallback {
  private final List<LogEvent> events = new CopyOnWriteArrayList<>();
  private final Logger logger = (Logger) LogManager.getLogger("dev.graft");

  public GraftLog() {
    super("test", null, null, false, Property.EMPTY_ARRAY);
  }

  public List<String> at(String level) {
    return events.stream()
        .filter(event -> event.getLevel().name().equals(level))
        .map(event -> event.getMessage().getFormattedMessage())
        .toList();
  }

  @Override
  public void append(LogEvent event) {
    events.add(event.toImmutable());
  }

  @Override
  public void beforeEach(ExtensionContext context) throws ReflectiveOperationException {
    // Or a warning that an earlier test drew would not be given again.
    Field logged = Log.class.getDeclaredField("logged");
    logged.setAccessible(true);
    ((Map<?, ?>) logged.get(GraftRuntime.get().log())).clear();
    start();
    logger.addAppender(this);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    logger.removeAppender(this);
  }
}
