package dev.graft.apps.harness;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A child process. Closing it ends it, and whatever it started. */
public final class Program implements AutoCloseable {
  private static final AtomicInteger PORTS_TAKEN = new AtomicInteger();

  private final Path out;
  private final Path error;
  private final Process process;

  /** Starts it in a directory, with no Spark but the one that the given environment names. */
  public Program(Path directory, Map<String, String> environment, List<String> command)
      throws IOException {
    out = Files.createTempFile(directory, "out", ".txt");
    error = Files.createTempFile(directory, "error", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectOutput(out.toFile())
            .redirectError(error.toFile());
    builder.environment().remove("SPARK_HOME");
    builder.environment().putAll(environment);
    process = builder.start();
  }

  /**
   * Below the ports that the system hands out, which another JVM could get before this one is
   * bound, and apart from the other fork's.
   */
  public static int freePort() throws IOException {
    long first = 20_000 + ProcessHandle.current().pid() % 500 * 20;
    while (true) {
      int port = (int) first + PORTS_TAKEN.getAndIncrement();
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException e) {
        // The next one, then.
      }
    }
  }

  /** Fails the test unless it exits by itself, with that status. */
  public Output awaitExit(int status) throws IOException, InterruptedException {
    try {
      assertThat(process.waitFor(Long.getLong("fork.minutes", 10), MINUTES))
          .as("it exits")
          .isTrue();
      assertThat(process.exitValue()).as("%s", output()).isEqualTo(status);
      return output();
    } finally {
      close();
    }
  }

  /** Waits until it listens on that port of loopback. */
  public Program awaitPort(int port) throws IOException, InterruptedException {
    long deadline = System.nanoTime() + MINUTES.toNanos(3);
    while (process.isAlive() && System.nanoTime() < deadline) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return this;
      } catch (IOException e) {
        Thread.sleep(200);
      }
    }
    close();
    throw new AssertionError("it does not listen: " + output());
  }

  public Output output() throws IOException {
    return new Output(Files.readAllLines(out), Files.readAllLines(error));
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
