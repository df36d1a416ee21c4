package dev.graft.agent.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.agent.support.Log;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On Hadoop's mini cluster, which binds to loopback. */
class HdfsHistoryDirectoryTest extends HistoryDirectoryContract {
  private static MiniDFSCluster cluster;

  @BeforeAll
  static void start(@TempDir File disk) throws IOException {
    cluster = new MiniDFSCluster.Builder(new Configuration(), disk).build();
    cluster.waitActive();
  }

  @AfterAll
  static void stop() {
    cluster.shutdown();
  }

  @Test
  void theStoreLeavesHadoopsCacheToTheJobAndOutlivesItsClosing() throws IOException {
    Path root = newRoot();
    Configuration graftsOwn = new Configuration();
    graftsOwn.set("whose", "graft");
    FileSystem.closeAll();
    HistoryStore store =
        new HistoryStore(
            Optional.of(() -> HistoryDirectory.open(root.toString(), graftsOwn, warning -> {})),
            Duration.ofMinutes(1),
            new Log());

    store.saveSoon(Histories.of(Histories.QUERY, "run"));
    store.flush();
    assertThat(store.read(Histories.QUERY)).isPresent();
    assertThat(root.getFileSystem(new Configuration()).getConf().get("whose")).isNull();
    FileSystem.closeAll();

    assertThat(store.read(Histories.QUERY).orElseThrow().runs()).hasSize(1);
  }

  @Override
  Path newRoot() {
    return new Path(cluster.getURI() + "/" + UUID.randomUUID());
  }
}
