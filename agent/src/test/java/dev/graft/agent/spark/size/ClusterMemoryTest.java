package dev.graft.agent.spark.size;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterMemoryTest {
  @ParameterizedTest
  @CsvSource({
    "yarn, , 800",
    "k8s://cluster, , 800",
    "yarn, 4, 200",
    "spark://master, , 8",
    "local-cluster, 4, 200",
    "local[*], 4, 8"
  })
  void aTaskHasItsShareOfItsOwnExecutor(String master, String cores, double bytes) {
    SparkConf conf =
        new SparkConf(false)
            .setMaster(master)
            .set("spark.memory.offHeap.enabled", "true")
            .set("spark.memory.offHeap.size", "800");
    if (cores != null) {
      conf.set("spark.executor.cores", cores);
    }

    assertThat(ClusterMemory.offHeapPerTask(conf, 100)).isEqualTo(bytes);
  }
}
