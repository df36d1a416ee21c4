package dev.graft.agent.spark.gluten;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.executor.ExecutorClassLoader;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.MutableURLClassLoader;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkGlutenEnvironmentTest {
  @Test
  void sparkAcceptsSetForAStaticKeyOnceItIsAllowed() {
    SparkGlutenEnvironment environment =
        new SparkGlutenEnvironment(
            getClass().getClassLoader(), "velox", List::of, news -> {}, Assertions::fail);
    SQLConf.registerStaticConfigKey("spark.acme.scan");
    SQLConf.registerStaticConfigKey("spark.acme.other");
    RuntimeConfig session = new RuntimeConfig(new SQLConf());
    assertThatThrownBy(() -> session.set("spark.acme.scan", "true")).hasMessageContaining("static");

    environment.allowSet("spark.acme.scan");
    session.set("spark.acme.scan", "true");

    assertThat(session.get("spark.acme.scan")).isEqualTo("true");
    assertThat(environment.isStatic("spark.acme.other")).isTrue();
  }

  @Test
  void aJarAddedUnderAShellIsNoticed(@TempDir Path directory) throws IOException {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    SparkGlutenEnvironment environment =
        new SparkGlutenEnvironment(own, "velox", List::of, news -> {}, warning -> {});
    try (MutableURLClassLoader jars = new MutableURLClassLoader(new URL[0], own)) {
      Thread.currentThread()
          .setContextClassLoader(
              new ExecutorClassLoader(
                  new SparkConf(), null, directory.toUri().toString(), jars, false));
      int before = environment.declarationSourcesHash();
      assertThat(environment.declarationSourcesHash()).isEqualTo(before);

      jars.addURL(directory.toUri().toURL());

      assertThat(environment.declarationSourcesHash()).isNotEqualTo(before);
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }
}
