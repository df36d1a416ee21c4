package dev.graft.agent.spark.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DefinedKeysTest {
  @Test
  void sparksAndHadoopsKeysAreFound() {
    assertThat(DefinedKeys.owners(getClass().getClassLoader()))
        .containsEntry("spark.executor.memory", "Spark")
        .containsEntry("spark.ui.enabled", "Spark")
        .containsEntry("spark.sql.extensions", "Spark")
        .containsEntry("spark.sql.shuffle.partitions", "Spark")
        .containsEntry("spark.hadoop.fs.defaultFS", "Hadoop");
  }
}
