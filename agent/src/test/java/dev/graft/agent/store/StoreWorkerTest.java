package dev.graft.agent.store;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;
import static org.mockito.Mockito.when;

import dev.graft.agent.support.Log;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

/** The clients of Azure and S3 are mocks. */
class StoreWorkerTest {
  private final List<FileSystem> clients = new CopyOnWriteArrayList<>();

  @Test
  void aClientThatThrowsAnyExceptionIsReplacedAtOnce() {
    StoreWorker worker = workerOn("abfs");
    for (int closing = 1; closing <= 5; closing++) {
      breakOnce(worker);
    }
    assertThat(clients)
        .map(StoreWorkerTest::isClosed)
        .containsExactly(true, true, true, true, true, false);
  }

  @Test
  void aClientOfS3IsReplacedToo() {
    breakOnce(workerOn("s3a"));
    assertThat(clients).map(StoreWorkerTest::isClosed).containsExactly(false, false);
  }

  @Test
  void clientsOfS3AreNeverClosedAndDoNotPileUp() {
    StoreWorker worker = workerOn("s3a");
    for (int save = 0; save < 1000; save++) {
      assertThatThrownBy(
              worker.submit(
                      directory -> {
                        throw new AccessDeniedException("history");
                      })
                  ::join)
          .hasCauseInstanceOf(AccessDeniedException.class);
    }
    assertThat(clients).hasSize(11).noneMatch(StoreWorkerTest::isClosed);
  }

  /** Azure's client throws no IOException once the job has closed it. */
  private static void breakOnce(StoreWorker worker) {
    HistoryDirectory broken = worker.submit(directory -> directory).join();
    assertThat(
            worker
                .submit(directory -> requireNonNull(directory.equals(broken) ? null : "done"))
                .join())
        .isEqualTo("done");
  }

  private StoreWorker workerOn(String scheme) {
    return new StoreWorker(
        () -> {
          FileSystem client = mock(FileSystem.class);
          when(client.getUri()).thenReturn(URI.create(scheme + "://bucket"));
          clients.add(client);
          return new HistoryDirectory(client, new Path("/history"), warning -> {});
        },
        new Log());
  }

  private static boolean isClosed(FileSystem client) {
    return mockingDetails(client).getInvocations().stream()
        .anyMatch(call -> call.getMethod().getName().equals("close"));
  }
}
