package dev.graft.agent.spark.tuning;

import static java.util.Collections.emptyList;

import dev.graft.agent.spark.plan.FileChecks;
import dev.graft.agent.spark.plan.ScanFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.orc.CompressionCodec;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;

/**
 * Shows that string columns of ORC files hold only ASCII, and so no invalid UTF-8. A column of few
 * distinct values has them all in a small dictionary in each stripe, so no row needs to be read.
 */
final class OrcDictionaries {
  /** Each stripe takes a few requests to the file system, while the query waits. */
  private static final int MAX_STRIPES = 100;

  private static final int MAX_DICTIONARY_BYTES = 1 << 20;

  private final List<String> columns;
  private final Configuration conf;
  private final AtomicInteger stripes = new AtomicInteger();
  private final AtomicInteger largestDictionary = new AtomicInteger();

  private OrcDictionaries(List<String> columns, Configuration conf) {
    this.columns = columns;
    this.conf = conf;
  }

  /**
   * The most bytes that a value can have, if all are ASCII. It is empty too wherever the
   * dictionaries cannot tell.
   */
  static OptionalInt longestAscii(FileSourceScanExec scan, List<String> columns) {
    HadoopFsRelation relation = scan.relation();
    Configuration conf = ScanFiles.hadoopConf(relation);
    if (!ScanFiles.canBeListed(relation) || OrcConf.FORCE_POSITIONAL_EVOLUTION.getBoolean(conf)) {
      return OptionalInt.empty();
    }
    List<FileStatus> files = ScanFiles.list(scan);
    OrcDictionaries read = new OrcDictionaries(columns, conf);
    return files.size() <= MAX_STRIPES && FileChecks.allPass(files, read::isAscii)
        ? OptionalInt.of(read.largestDictionary.get())
        : OptionalInt.empty();
  }

  private boolean isAscii(FileStatus file) throws IOException {
    try (Reader reader =
            OrcFile.createReader(
                file.getPath(), OrcFile.readerOptions(conf).maxLength(file.getLen()));
        RecordReaderImpl footers = (RecordReaderImpl) reader.rows(reader.options().range(0, 0));
        FSDataInputStream bytes = file.getPath().getFileSystem(conf).open(file.getPath())) {
      List<Integer> ids = idsIn(reader.getSchema());
      if (stripes.addAndGet(reader.getStripes().size()) > MAX_STRIPES
          || ids.isEmpty()
          || reader.getEncryptionVariants().length > 0) {
        return false;
      }
      for (StripeInformation stripe : reader.getStripes()) {
        OrcProto.StripeFooter footer = footers.readStripeFooter(stripe);
        if (!ids.stream()
            .allMatch(id -> footer.getColumns(id).getKind().name().startsWith("DICTIONARY"))) {
          return false;
        }
        long offset = stripe.getOffset();
        for (OrcProto.Stream stream : footer.getStreamsList()) {
          if (stream.getKind() == OrcProto.Stream.Kind.DICTIONARY_DATA
              && ids.contains(stream.getColumn())
              && !isAscii(reader, bytes, offset, stream.getLength())) {
            return false;
          }
          offset += stream.getLength();
        }
      }
      return true;
    }
  }

  private boolean isAscii(Reader reader, FSDataInputStream file, long offset, long length)
      throws IOException {
    if (length > MAX_DICTIONARY_BYTES) {
      return false;
    }
    byte[] stored = new byte[(int) length];
    file.readFully(offset, stored);
    CompressionCodec codec = OrcCodecPool.getCodec(reader.getCompressionKind());
    try (InputStream dictionary =
        InStream.create(
            "dictionary",
            new BufferChunk(ByteBuffer.wrap(stored), 0),
            0,
            length,
            InStream.options().withCodec(codec).withBufferSize(reader.getCompressionSize()))) {
      for (int count = 0; count <= MAX_DICTIONARY_BYTES; count++) {
        int next = dictionary.read();
        if (next < 0 || next > Byte.MAX_VALUE) {
          largestDictionary.accumulateAndGet(count, Math::max);
          return next < 0;
        }
      }
      return false;
    } finally {
      OrcCodecPool.returnCodec(reader.getCompressionKind(), codec);
    }
  }

  /** It is empty if the file lacks a column, because Spark may then match them by position. */
  private List<Integer> idsIn(TypeDescription schema) {
    List<Integer> ids = new ArrayList<>();
    List<String> names = schema.getFieldNames();
    for (int index = 0; index < names.size(); index++) {
      if (columns.stream().anyMatch(names.get(index)::equalsIgnoreCase)) {
        ids.add(schema.getChildren().get(index).getId());
      }
    }
    return columns.stream().allMatch(column -> names.stream().anyMatch(column::equalsIgnoreCase))
        ? ids
        : emptyList();
  }
}
