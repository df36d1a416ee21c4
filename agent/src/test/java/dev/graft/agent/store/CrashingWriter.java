package dev.graft.agent.store;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** Saves a run, in a JVM that dies half way through its file, or after its first deletion. */
public final class CrashingWriter {
  static final int KILLED = 137;

  private CrashingWriter() {}

  /** Takes the directory, and {@code writing} or {@code cleaning}. */
  public static void main(String[] arguments) throws IOException {
    Path root = new Path(arguments[0]);
    FileSystem real = root.getFileSystem(new Configuration());
    FileSystem doomed =
        new FilterFileSystem(real instanceof LocalFileSystem local ? local.getRaw() : real) {
          @Override
          public FSDataOutputStream create(Path file, boolean overwrite) throws IOException {
            FSDataOutputStream output = fs.create(file, overwrite);
            return arguments[1].equals("writing")
                ? new FSDataOutputStream(tearing(output), null)
                : output;
          }

          @Override
          public boolean delete(Path file, boolean recursive) throws IOException {
            fs.delete(file, recursive);
            Runtime.getRuntime().halt(KILLED);
            return true;
          }
        };
    new HistoryDirectory(doomed, root, System.err::println)
        .save(Histories.of(Histories.QUERY, "doomed"));
  }

  private static OutputStream tearing(FSDataOutputStream output) {
    return new FilterOutputStream(output) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        output.write(bytes, offset, length / 2);
        output.hflush();
        Runtime.getRuntime().halt(KILLED);
      }
    };
  }
}
