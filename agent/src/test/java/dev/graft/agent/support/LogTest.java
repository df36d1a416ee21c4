package dev.graft.agent.support;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;

import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LogTest {
  @Test
  void aFloodOfOneTopicDoesNotSilenceAnother() {
    Logger logger = mock(Logger.class);
    try (MockedStatic<LoggerFactory> factory = mockStatic(LoggerFactory.class)) {
      factory.when(() -> LoggerFactory.getLogger("dev.graft")).thenReturn(logger);
      Log log = new Log();
      for (int key = 0; key < 2000; key++) {
        log.about(Log.Topic.UNKNOWN_KEYS).warnOnce("key " + key);
      }
      log.about(Log.Topic.SETTINGS).warnOnce("the mode is misspelt");
    }
    verify(logger).warn("the mode is misspelt");
    verify(logger)
        .warn("graft has given 1000 warnings about unknown keys, and gives no more of them");
    verify(logger, never()).warn("key 1000");
  }
}
