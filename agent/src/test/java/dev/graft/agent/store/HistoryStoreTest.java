package dev.graft.agent.store;

import static dev.graft.agent.store.Histories.QUERY;
import static dev.graft.agent.store.Histories.ids;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryStoreTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  @TempDir Path temporary;

  @Test
  void aQueryReadsWhatItHasJustSaved() {
    HistoryStore store = new HistoryStore(this::open, AMPLE);
    store.saveSoon(Histories.of(QUERY, "run"));
    assertThat(ids(store.read(QUERY).orElseThrow())).containsExactly("run");
  }

  @Test
  void anApplicationThatEndsWaitsForItsRuns() throws IOException {
    HistoryStore store = new HistoryStore(this::open, AMPLE);
    store.saveSoon(Histories.of(QUERY, "run"));
    store.close();
    assertThat(ids(open().read(QUERY))).containsExactly("run");
  }

  @Test
  void aFolderThatHangsIsLeftBehind() {
    Semaphore gate = new Semaphore(0);
    HistoryStore store =
        new HistoryStore(
            () -> {
              gate.acquire();
              throw new ConnectException();
            },
            Duration.ofMillis(20));
    assertThat(store.read(QUERY)).isEmpty();
    assertThat(store.canRecordTrial(QUERY)).isFalse();
    store.saveSoon(Histories.of(QUERY, "run"));
    store.close();
    gate.release(3);
  }

  @Test
  void aFolderThatKeepsFailingIsRested() {
    AtomicInteger attempts = new AtomicInteger();
    HistoryStore store =
        new HistoryStore(
            () -> {
              throw new ConnectException("attempt " + attempts.incrementAndGet());
            },
            AMPLE);
    for (int query = 0; query < 10; query++) {
      assertThat(store.read(QUERY)).isEmpty();
    }
    assertThat(attempts).hasValue(3);
  }

  @Test
  void aFolderThatCannotBeWrittenAllowsNoTrial() throws IOException {
    Path inTheWay = Files.createFile(temporary.resolve("abc"));
    HistoryStore store = new HistoryStore(this::open, AMPLE);
    assertThat(store.canRecordTrial(QUERY)).isFalse();
    Files.delete(inTheWay);
    assertThat(store.canRecordTrial(QUERY)).isTrue();
    assertThat(temporary.resolve("abc")).isEmptyDirectory();
  }

  private HistoryDirectory open() throws IOException {
    return HistoryDirectory.open(temporary.toString(), new Configuration());
  }
}
