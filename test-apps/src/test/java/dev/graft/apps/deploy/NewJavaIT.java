package dev.graft.apps.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.Output;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Java 25 warns of {@code Unsafe} and of much else. Spark 4.1 does not run on it, but loads. */
@EnabledIfSystemProperty(named = "java25.home", matches = ".+")
class NewJavaIT {
  @Test
  void weavingIsSilent(@TempDir Path directory) throws Exception {
    Output output =
        new ForkedJvm(directory)
            .onJava(System.getProperty("java25.home"))
            .withAgent()
            .option("-Xlog:class+load:file=classes.txt")
            .run(
                Loader.class,
                "org.apache.spark.sql.execution.QueryExecution$",
                "org.apache.comet.rules.CometExecRule");
    assertThat(output.out()).isEmpty();
    assertThat(output.error()).isEmpty();
    assertThat(directory.resolve("classes.txt"))
        .content()
        .contains("dev.graft.agent.instrument.Weaver");
  }

  static final class Loader {
    public static void main(String[] names) throws ClassNotFoundException {
      for (String name : names) {
        // Asking for its methods has the class verified.
        System.out.print(
            Class.forName(name, false, Loader.class.getClassLoader()).getMethods().length > 0
                ? ""
                : name);
      }
    }

    private Loader() {}
  }
}
