package dev.graft.agent.store;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

/** The clients are stand-ins, which only tell their scheme and whether they are closed. */
class StoreWorkerTest {
  private final List<Client> clients = new CopyOnWriteArrayList<>();

  @Test
  void aClientThatBreaksInAnyWayIsReplacedAtOnce() {
    StoreWorker lane = laneOn("abfs");
    for (int closing = 1; closing <= 5; closing++) {
      breakOnce(lane);
    }
    assertThat(clients)
        .map(client -> client.closed)
        .containsExactly(true, true, true, true, true, false);
  }

  @Test
  void aClientOfS3IsReplacedToo() {
    breakOnce(laneOn("s3a"));
    assertThat(clients).map(client -> client.closed).containsExactly(false, false);
  }

  @Test
  void clientsOfS3AreNeverClosedAndDoNotPileUp() {
    StoreWorker lane = laneOn("s3a");
    for (int save = 0; save < 1000; save++) {
      assertThatThrownBy(
              lane.submit(
                      folder -> {
                        throw new AccessDeniedException("history");
                      })
                  ::join)
          .hasCauseInstanceOf(AccessDeniedException.class);
    }
    assertThat(clients).hasSize(11).noneMatch(client -> client.closed);
  }

  /** Azure's client throws no IOException once the job has closed it. */
  private static void breakOnce(StoreWorker lane) {
    HistoryDirectory broken = lane.submit(folder -> folder).join();
    assertThat(lane.submit(folder -> requireNonNull(folder.equals(broken) ? null : "done")).join())
        .isEqualTo("done");
  }

  private StoreWorker laneOn(String scheme) {
    return new StoreWorker(
        () -> {
          Client client = new Client(URI.create(scheme + "://bucket"));
          clients.add(client);
          return new HistoryDirectory(client, new Path("/history"), warning -> {});
        });
  }

  private static final class Client extends FilterFileSystem {
    private final URI address;
    private volatile boolean closed;

    Client(URI address) {
      this.address = address;
    }

    @Override
    public URI getUri() {
      return address;
    }

    @Override
    public void close() {
      closed = true;
    }
  }
}
