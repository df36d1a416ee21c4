package dev.graft.agent.spark.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.executor.ExecutorClassLoader;
import org.apache.spark.util.MutableURLClassLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkGlutenEnvironmentTest {
  @Test
  void aJarAddedUnderAShellIsNoticed(@TempDir Path folder) throws IOException {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    SparkGlutenEnvironment host =
        new SparkGlutenEnvironment(own, "velox", List::of, news -> {}, warning -> {});
    try (MutableURLClassLoader jars = new MutableURLClassLoader(new URL[0], own)) {
      Thread.currentThread()
          .setContextClassLoader(
              new ExecutorClassLoader(
                  new SparkConf(), null, folder.toUri().toString(), jars, false));
      int before = host.surroundings();
      assertThat(host.surroundings()).isEqualTo(before);

      jars.addURL(folder.toUri().toURL());

      assertThat(host.surroundings()).isNotEqualTo(before);
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }
}
