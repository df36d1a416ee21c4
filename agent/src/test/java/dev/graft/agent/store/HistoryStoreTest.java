package dev.graft.agent.store;

import static dev.graft.agent.store.Histories.QUERY;
import static dev.graft.agent.store.Histories.ids;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.startsWith;
import static org.mockito.Mockito.atLeastOnce;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;

import dev.graft.agent.support.Log;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryStoreTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  private static final QueryHistory NO_RUNS = QueryHistory.empty(QUERY);
  @TempDir Path temporary;
  private final Log log = mock(Log.class);

  @Test
  void aQueryReadsWhatItHasJustSaved() {
    HistoryStore store = new HistoryStore(this::open, AMPLE, log);
    store.saveSoon(Histories.of(QUERY, "run"));
    assertThat(ids(store.read(QUERY).orElseThrow())).containsExactly("run");
  }

  @Test
  void anApplicationThatEndsWaitsForItsRuns() throws IOException {
    HistoryStore store = new HistoryStore(this::open, AMPLE, log);
    store.saveSoon(Histories.of(QUERY, "run"));
    store.close();
    assertThat(ids(open().read(QUERY))).containsExactly("run");
  }

  @Test
  void aDirectoryThatHangsIsLeftBehind() {
    Semaphore gate = new Semaphore(0);
    HistoryStore store =
        new HistoryStore(
            () -> {
              gate.acquire();
              throw new ConnectException();
            },
            Duration.ofMillis(20),
            log);
    assertThat(store.read(QUERY)).isEmpty();
    assertThat(store.reserveTrial(Histories.trial("trial"), NO_RUNS)).isFalse();
    store.saveSoon(Histories.of(QUERY, "run"));
    store.close();
    gate.release(10);
  }

  @Test
  void aDirectoryThatKeepsFailingIsRested() {
    AtomicInteger attempts = new AtomicInteger();
    HistoryStore store =
        new HistoryStore(
            () -> {
              throw new ConnectException("attempt " + attempts.incrementAndGet());
            },
            AMPLE,
            log);
    for (int query = 0; query < 10; query++) {
      assertThat(store.read(QUERY)).isEmpty();
    }
    assertThat(attempts).hasValue(3);
  }

  @Test
  void aDirectoryThatCannotBeWrittenAllowsNoTrial() throws IOException {
    Files.createFile(temporary.resolve("abc"));
    HistoryStore store = new HistoryStore(this::open, AMPLE, log);
    assertThat(store.reserveTrial(Histories.trial("trial"), NO_RUNS)).isFalse();
    verify(log, atLeastOnce())
        .warnOnce(any(), startsWith("graft cannot write its history, so it makes no trials"));
    store.close();
  }

  @Test
  void aReservedTrialIsAlreadyOnRecord() throws IOException {
    assertThat(
            new HistoryStore(this::open, AMPLE, log)
                .reserveTrial(Histories.trial("trial"), NO_RUNS))
        .isTrue();
    assertThat(ids(open().read(QUERY))).containsExactly("trial");
  }

  @Test
  void ofSixteenDriversThatDecideOnOneHistoryAtMostOneMakesATrial() throws Exception {
    List<Callable<Boolean>> drivers =
        IntStream.range(0, 16)
            .<Callable<Boolean>>mapToObj(
                driver ->
                    () ->
                        new HistoryStore(this::open, AMPLE, log)
                            .reserveTrial(Histories.trial("trial" + driver), NO_RUNS))
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(16);
    int reserved = 0;
    for (Future<Boolean> reservation : threads.invokeAll(drivers)) {
      reserved += reservation.get() ? 1 : 0;
    }
    threads.shutdown();
    assertThat(reserved).isLessThanOrEqualTo(1);
  }

  @Test
  void aTrialThatIsRecordedTooLateIsWithdrawn() throws IOException {
    Semaphore gate = new Semaphore(0);
    HistoryDirectory slow = spy(open());
    doAnswer(
            call -> {
              gate.acquire();
              return call.callRealMethod();
            })
        .when(slow)
        .save(any());
    HistoryStore store = new HistoryStore(() -> slow, Duration.ofMillis(20), log);

    assertThat(store.reserveTrial(Histories.trial("trial"), NO_RUNS)).isFalse();
    gate.release(2);

    store.close();
    verify(slow, timeout(60_000)).close();
    assertThat(open().read(QUERY).runs())
        .singleElement()
        .extracting(Run::outcome)
        .isEqualTo(Run.Outcome.CANCELLED);
  }

  @Test
  void whatTheApplicationKnowsOutlastsAnOutage() throws IOException {
    HistoryDirectory directory = spy(open());
    directory.save(Histories.of(QUERY, "before"));
    HistoryStore store = new HistoryStore(() -> directory, AMPLE, log);
    assertThat(store.lastKnown(QUERY)).isEmpty();
    assertThat(store.read(QUERY)).isPresent();

    doThrow(new ConnectException()).when(directory).read(any());
    doThrow(new ConnectException()).when(directory).save(any());
    store.saveSoon(Histories.of(QUERY, "during"));

    assertThat(store.read(QUERY)).isEmpty();
    assertThat(ids(store.lastKnown(QUERY).orElseThrow())).containsExactly("before", "during");
  }

  private HistoryDirectory open() throws IOException {
    return HistoryDirectory.open(temporary.toString(), new Configuration(), warning -> {});
  }
}
