package dev.graft.agent.store;

import java.io.File;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.io.TempDir;

class LocalHistoryDirectoryTest extends HistoryDirectoryContract {
  @TempDir File temporary;

  @Override
  Path newRoot() {
    return new Path(temporary.toURI());
  }
}
