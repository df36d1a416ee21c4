package dev.graft.apps.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs a main class in a new JVM, on the tests' class path, which does not hold Graft. */
public final class ForkedJvm {
  private final Path directory;
  private final List<String> launcher =
      new ArrayList<>(List.of(java(System.getProperty("java.home")), "@" + Build.JVM_OPTIONS));
  private final List<String> options = new ArrayList<>();
  private final List<String> classPath = new ArrayList<>(testClassPath().toList());

  private int status;
  private boolean isOnOtherJava;

  /** Takes the working directory. */
  public ForkedJvm(Path directory) {
    this.directory = directory;
  }

  public static Stream<String> testClassPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator));
  }

  public ForkedJvm withAgent() {
    return option("-javaagent:" + Build.JAR);
  }

  /** With a copy of the jar in which a {@link FaultInjector} can make any method fail. */
  public ForkedJvm withFaultInjectingAgent() throws IOException {
    return option(
        "-javaagent:"
            + FaultInjectingJar.copy(Path.of(Build.JAR), directory.resolve("fault-injecting.jar")));
  }

  public ForkedJvm withAgent(Path settingsFile) {
    return option("-javaagent:" + Build.JAR + "=" + settingsFile);
  }

  /** Spark takes system properties as its start-up conf. */
  public ForkedJvm conf(String key, Object value) {
    return option("-D" + key + "=" + value);
  }

  /** With no argument file, which Java 8 cannot read, and so with no packages opened. */
  public ForkedJvm onJava(String home) {
    launcher.clear();
    launcher.add(java(home));
    isOnOtherJava = true;
    return this;
  }

  public ForkedJvm classPath(String entries) {
    classPath.clear();
    classPath.add(entries);
    return this;
  }

  public ForkedJvm first(Path classPathEntry) {
    classPath.add(0, classPathEntry.toString());
    return this;
  }

  public ForkedJvm expectingStatus(int status) {
    this.status = status;
    return this;
  }

  public ForkedJvm last(Path classPathEntry) {
    classPath.add(classPathEntry.toString());
    return this;
  }

  public ForkedJvm without(Predicate<String> classPathEntry) {
    assertThat(classPath.removeIf(classPathEntry)).as("the class path had the entry").isTrue();
    return this;
  }

  public ForkedJvm option(String option) {
    options.add(option);
    return this;
  }

  public static String java(String home) {
    return Path.of(home, "bin", "java").toString();
  }

  /** Fails the test unless the JVM exits by itself, with the expected status. */
  public Output run(Class<?> main, String... arguments) throws IOException, InterruptedException {
    return start(main, arguments).awaitExit(status);
  }

  Program start(Class<?> main, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(launcher);
    // Only the longer runs repay the optimising compiler.
    if (System.getProperty("fork.minutes") == null) {
      command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m"));
    }
    // This collector starts a job fastest. A test of a small heap keeps the one that users have.
    if (options.stream().noneMatch(option -> option.startsWith("-Xmx"))) {
      command.addAll(List.of("-XX:+UseSerialGC", "-Xmn512m", "-XX:MetaspaceSize=256m"));
    }
    // The tests' own JVM verifies these same classes, as the agent weaves them.
    if (!isOnOtherJava && classPath.equals(testClassPath().toList())) {
      command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"));
    }
    // A machine that stalls must fail no test. A test of a deadline sets its own.
    command.addAll(
        List.of("-Dspark.graft.history.deadline=60s", "-Dspark.graft.estimator.deadline=60s"));
    command.addAll(options);
    command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), main.getName()));
    command.addAll(List.of(arguments));
    return new Program(directory, Map.of(), command);
  }
}
