package dev.graft.apps.data;

import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.SparkSession;

/**
 * The local disk as {@code counted:}, with a count of the calls. A directory {@code phantom-N}
 * seems to hold N files, which can be planned for and not read.
 */
public class CountedFiles extends RawLocalFileSystem {
  public static final AtomicLong CALLS = new AtomicLong();

  private static final String PHANTOM = "phantom-";

  public static void register(SparkSession spark) {
    spark.sparkContext().hadoopConfiguration().set("fs.counted.impl", CountedFiles.class.getName());
    // Or Comet would leave its scans to Spark.
    spark.sparkContext().hadoopConfiguration().set("fs.comet.libhdfs.schemes", "counted");
  }

  @Override
  public URI getUri() {
    return URI.create("counted:///");
  }

  @Override
  public boolean exists(Path path) throws IOException {
    CALLS.incrementAndGet();
    return path.getName().startsWith(PHANTOM) || super.exists(path);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    CALLS.incrementAndGet();
    if (path.getName().startsWith(PHANTOM)) {
      return new FileStatus(0, true, 1, 1, 0, makeQualified(path));
    }
    // The disk's own status would look for its owner under "file:".
    FileStatus real = super.getFileStatus(path);
    return new FileStatus(
        real.getLen(),
        real.isDirectory(),
        1,
        1 << 27,
        real.getModificationTime(),
        makeQualified(path));
  }

  @Override
  public FileStatus[] listStatus(Path directory) throws IOException {
    CALLS.incrementAndGet();
    if (!directory.getName().startsWith(PHANTOM)) {
      return super.listStatus(directory);
    }
    return IntStream.range(0, Integer.parseInt(directory.getName().substring(PHANTOM.length())))
        .mapToObj(
            file ->
                new FileStatus(
                    1 << 20, false, 1, 1 << 27, 0, new Path(directory, file + ".parquet")))
        .toArray(FileStatus[]::new);
  }

  @Override
  public FSDataInputStream open(Path file, int bufferSize) throws IOException {
    CALLS.incrementAndGet();
    return super.open(file, bufferSize);
  }
}
