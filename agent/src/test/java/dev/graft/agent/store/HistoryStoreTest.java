package dev.graft.agent.store;

import static dev.graft.agent.store.Histories.QUERY;
import static dev.graft.agent.store.Histories.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.startsWith;
import static org.mockito.Mockito.atLeastOnce;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;

import dev.graft.agent.support.Log;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.VerdictKey;
import dev.graft.engine.history.Verification;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryStoreTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  @TempDir Path temporary;
  private final Log log = mock(Log.class);

  @Test
  void aQueryReadsWhatItHasJustSaved() {
    HistoryStore store = storeOn(this::open);
    store.saveSoon(Histories.of(QUERY, "run"));
    assertThat(ids(store.read(QUERY).orElseThrow())).containsExactly("run");
  }

  @Test
  void anApplicationThatEndsWaitsForItsRuns() throws IOException {
    HistoryStore store = storeOn(this::open);
    store.saveSoon(Histories.of(QUERY, "run"));
    store.close();
    assertThat(ids(open().read(QUERY))).containsExactly("run");
  }

  @Test
  void aDirectoryThatHangsIsLeftBehind() {
    Semaphore gate = new Semaphore(0);
    HistoryStore store =
        new HistoryStore(
            Optional.of(
                () -> {
                  gate.acquire();
                  throw new ConnectException();
                }),
            Duration.ofMillis(20),
            log);
    assertThat(store.read(QUERY)).isEmpty();
    store.saveSoon(Histories.of(QUERY, "run"));
    store.close();
    gate.release(10);
  }

  @Test
  void aDirectoryThatKeepsFailingIsRested() {
    AtomicInteger attempts = new AtomicInteger();
    HistoryStore store =
        storeOn(
            () -> {
              throw new ConnectException("attempt " + attempts.incrementAndGet());
            });
    for (int query = 0; query < 10; query++) {
      assertThat(store.read(QUERY)).isEmpty();
    }
    assertThat(attempts).hasValue(3);
  }

  @Test
  void aDirectoryThatCannotBeWrittenDrawsAWarning() throws IOException {
    Files.createFile(temporary.resolve("abc"));
    HistoryStore store = storeOn(this::open);
    store.saveSoon(Histories.of(QUERY, "run"));
    store.close();
    verify(log, atLeastOnce()).warnOnce(any(), startsWith("graft cannot write its history"));
  }

  @Test
  void whatTheApplicationKnowsOutlastsAnOutage() throws IOException {
    HistoryDirectory directory = spy(open());
    directory.save(Histories.of(QUERY, "before"));
    HistoryStore store = storeOn(() -> directory);

    assertThat(store.read(QUERY)).isPresent();

    doThrow(new ConnectException()).when(directory).read(any());
    doThrow(new ConnectException()).when(directory).save(any());
    store.saveSoon(Histories.of(QUERY, "during"));

    assertThat(ids(store.read(QUERY).orElseThrow())).containsExactly("before", "during");
  }

  @Test
  void aLookUpDoesNotWaitForASave() throws IOException {
    HistoryDirectory directory = spy(open());
    Semaphore gate = new Semaphore(0);
    doAnswer(
            call -> {
              gate.acquire();
              return call.callRealMethod();
            })
        .when(directory)
        .save(any());
    HistoryStore store = storeOn(() -> directory);
    store.saveSoon(Histories.of(QUERY, "run"));

    assertThat(ids(store.read(QUERY).orElseThrow())).containsExactly("run");
    gate.release();
    store.close();
  }

  @Test
  void aRepeatedQueryDoesNotAskASlowDirectoryAndStillLearnsFromItsSaves() throws IOException {
    HistoryDirectory directory = spy(open());
    doReturn(Duration.ofMillis(150)).when(directory).latency();
    HistoryStore store = storeOn(() -> directory);
    store.read(QUERY);
    open().save(Histories.of(QUERY, "another driver's"));
    store.saveSoon(Histories.of(QUERY, "own"));
    store.flush();

    assertThat(ids(store.read(QUERY).orElseThrow())).containsExactly("another driver's", "own");
    verify(directory).read(any());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDifferenceOutlastsItsFileAndAnyNumberOfOtherQueries(boolean hasDirectory)
      throws IOException {
    HistoryStore store =
        hasDirectory ? storeOn(this::open) : new HistoryStore(Optional.empty(), AMPLE, log);
    store.saveSoon(
        QueryHistory.empty(QUERY)
            .withVerifications(
                List.of(
                    Verification.builder(Verification.Verdict.DIFFERS, "")
                        .startedAt(1)
                        .candidate("comet")
                        .key(VerdictKey.of(1, 1))
                        .millis(1)
                        .build())));
    for (int other = 0; other < 600; other++) {
      store.saveSoon(Histories.of(QueryFingerprint.of((long) other << 52, 1), "run"));
    }
    store.flush();
    FileUtil.fullyDelete(temporary.resolve("abc").toFile());

    assertThat(
            (hasDirectory ? store.read(QUERY) : store.remembered(QUERY))
                .orElseThrow()
                .verifications())
        .hasSize(1);
  }

  private HistoryStore storeOn(Callable<HistoryDirectory> directory) {
    return new HistoryStore(Optional.of(directory), AMPLE, log);
  }

  private HistoryDirectory open() throws IOException {
    return HistoryDirectory.open(temporary.toString(), new Configuration(), warning -> {});
  }
}
