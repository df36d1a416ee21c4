package dev.graft.agent.store;

import static dev.graft.agent.store.Histories.QUERY;
import static dev.graft.agent.store.Histories.ids;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.spy;

import dev.graft.engine.Candidate;
import dev.graft.engine.Failure;
import dev.graft.engine.Veto;
import dev.graft.engine.cardinality.MeasuredSize;
import dev.graft.engine.cardinality.MeasuredSizes;
import dev.graft.engine.history.QueryDetails;
import dev.graft.engine.history.QueryFingerprint;
import dev.graft.engine.history.QueryHistory;
import dev.graft.engine.history.Run;
import dev.graft.engine.history.VerdictKey;
import dev.graft.engine.history.Verification;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on every file system. */
abstract class HistoryDirectoryContract {
  /** A file as format 1 has it. Every later release must read this. */
  private static final String FORMAT_1 =
      """
      {"format":1,"job":"nightly \\"é\\"","tables":["shop.sales"],"runs":[{"id":"old",\
      "startedAt":1800000000000,"candidate":"comet","basis":"estimate","estimatedSpeedup":1.5,\
      "threshold":1.0,"inputBytes":1000000000,"cold":false,"outcome":"finished","millis":1200,\
      "peakBytes":4096}]}
      """;

  private static final String FORMAT_2 = FORMAT_1.replace("\"format\":1", "\"format\":2");

  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private Path root;
  private FileSystem files;
  private HistoryDirectory directory;

  abstract Path newRoot();

  @BeforeEach
  void open() throws IOException {
    root = newRoot();
    FileSystem real = root.getFileSystem(new Configuration());
    files = real instanceof LocalFileSystem local ? local.getRaw() : real;
    directory = new HistoryDirectory(real, root, warnings::add);
  }

  @Test
  void readsFormatOne() throws IOException {
    plant(QUERY + "_a.json", FORMAT_1);
    assertThat(directory.read(QUERY)).isEqualTo(Histories.of(QUERY, "old"));
  }

  @Test
  void aFileOfFormatOneIsReplacedWhenItIsMerged() throws IOException {
    Path old = plant(QUERY + "_a.json", FORMAT_1);
    directory.save(Histories.of(QUERY, "one"));
    directory.save(Histories.of(QUERY, "two"));
    assertThat(names()).hasSize(1).doesNotContain(old.getName());
    assertThat(ids(directory.read(QUERY))).containsExactly("old", "one", "two");
  }

  @Test
  void theFieldsOfALaterReleaseOutliveAMerge() throws IOException {
    plant(QUERY + "_a.json", FORMAT_2.replace("\"cold\"", "\"spills\":{\"scan\":[1,2]},\"cold\""));
    directory.save(Histories.of(QUERY, "new"));
    assertThat(directory.read(QUERY).runs().get(1).laterFields())
        .containsEntry("spills", "{\"scan\":[1,2]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"\"job\" | \"pin\":1,\"job\" | new old", "\"estimate\" | \"later\" | new"})
  void aFileThatIsOnlyPartlyUnderstoodIsReadAndLeftInPlace(String known, String later, String runs)
      throws IOException {
    Path file = plant(QUERY + "_a.json", FORMAT_2.replace(known, later));
    directory.save(Histories.of(QUERY, "new"));
    assertThat(ids(directory.read(QUERY))).containsExactly(runs.split(" "));
    assertThat(files.exists(file)).isTrue();
  }

  @Test
  void everyFieldIsStored() throws IOException {
    QueryHistory failed =
        QueryHistory.of(
                QUERY,
                "job",
                List.of(),
                List.of(
                    Histories.of(QUERY, "run").runs().get(0).toBuilder()
                        .outcome(Run.Outcome.FAILED)
                        .failure(Optional.of(Failure.of("a.B", Failure.Cause.LOST_NODE)))
                        .driver("1@host")
                        .elapsedMillis(7)
                        .sparkVeto("memory")
                        .engine("mixed")
                        .clockLag(5)
                        .planningMillis(3)
                        .sizes(MeasuredSizes.of(Map.of("1f", MeasuredSize.of(10, 160, 100)), 7))
                        .details(
                            Optional.of(
                                QueryDetails.builder()
                                    .name("name")
                                    .callSite("Job.java:1")
                                    .executionId(4)
                                    .fallbacks(
                                        List.of(
                                            QueryDetails.Fallback.of("Scan", "Cast", "CSV", 0.5)))
                                    .vetoes(
                                        List.of(Veto.of(Candidate.SPARK, Veto.Kind.MEMORY, "heap")))
                                    .unusedSwitches(
                                        List.of(
                                            QueryDetails.UnusedSwitch.of(
                                                "top-k", 0.1, Map.of("key", "true"), "")))
                                    .build()))
                        .build()))
            .withVerifications(
                List.of(
                    Verification.builder(Verification.Verdict.DIFFERS, "")
                        .startedAt(1)
                        .candidate("comet")
                        .key(VerdictKey.of(2, 9))
                        .millis(3)
                        .sparkRows(4)
                        .columns(List.of("column 1"))
                        .build()));
    directory.save(failed);
    assertThat(directory.read(QUERY)).isEqualTo(failed);
  }

  @Test
  void aPinSurvivesSavesAndHoldsAtAnySizeUntilItIsRemoved() throws IOException {
    QueryFingerprint grown = QueryFingerprint.of(0xabc0000000000001L, 1e15);
    directory.editor().pin(QUERY, "spark");
    directory.save(Histories.of(QUERY, "run"));
    directory.editor().pin(QUERY, "csv-input+top-k");
    assertThat(directory.editor().forget(directory.read(QUERY))).hasSize(1);
    assertThat(directory.read(grown).pin()).contains("csv-input+top-k");
    directory.editor().unpin(grown);
    assertThat(names()).isEmpty();
    assertThat(warnings).isEmpty();
  }

  @Test
  void fieldsMayComeInAnyOrder() throws IOException {
    plant(
        QUERY + "_a.json", FORMAT_1.replace("\"format\":1,", "").replace("]}", "],\"format\":1}"));
    assertThat(directory.read(QUERY)).isEqualTo(Histories.of(QUERY, "old"));
  }

  @Test
  void aFileThatCannotBeReadIsNotTakenForAnEmptyHistory() throws IOException {
    plant(QUERY + "_a.json", FORMAT_1);
    FileSystem failing = spy(files);
    doThrow(new IOException("no block")).when(failing).open(any(Path.class));
    assertThatThrownBy(() -> new HistoryDirectory(failing, root, warnings::add).read(QUERY))
        .hasMessage("no block");
  }

  @Test
  void aFileThatCannotBeDeletedGetsAWarning() throws IOException {
    Path old = plant(QUERY + "_a.json", FORMAT_2);
    FileSystem refusing = spy(files);
    doReturn(false).when(refusing).delete(any(), eq(false));
    new HistoryDirectory(refusing, root, warnings::add).save(Histories.of(QUERY, "new"));
    assertThat(warnings).singleElement().asString().contains("cannot delete", old.getName());
  }

  @Test
  void aQueryHasOneFileOfItsLatestRunsAndIsForgottenWithIt() throws IOException {
    for (int run = 100; run < 205; run++) {
      directory.save(Histories.of(QUERY, "run" + run));
    }
    assertThat(ids(directory.read(QUERY))).hasSize(100).endsWith("run204");
    assertThat(names()).hasSize(1);
    files.delete(new Path(root, "abc/" + names().get(0)), false);
    assertThat(directory.read(QUERY).runs()).isEmpty();
    assertThat(warnings).isEmpty();
  }

  @Test
  void writersAtOnceLoseNoRun() throws Exception {
    List<Callable<String>> saves = new ArrayList<>();
    for (int run = 0; run < 96; run++) {
      String id = "run" + run;
      saves.add(
          () -> {
            directory.save(Histories.of(QUERY, id));
            return id;
          });
    }
    ExecutorService writers = Executors.newFixedThreadPool(8);
    List<String> saved = new ArrayList<>();
    for (Future<String> save : writers.invokeAll(saves)) {
      saved.add(save.get());
    }
    writers.shutdown();
    assertThat(ids(directory.read(QUERY))).containsExactlyInAnyOrderElementsOf(saved);
  }

  @ParameterizedTest
  @CsvSource({"writing, a b later, 2", "cleaning, a b doomed later, 1"})
  void aWriterThatIsKilledLosesNoSavedRun(String during, String runs, int filesLeft)
      throws Exception {
    plant(QUERY + "_a.json", FORMAT_2.replace("\"old\"", "\"a\""));
    plant(QUERY + "_b.json", FORMAT_2.replace("\"old\"", "\"b\""));
    Process writer =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                CrashingWriter.class.getName(),
                root.toString(),
                during)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    assertThat(writer.waitFor(2, MINUTES)).isTrue();
    assertThat(writer.exitValue()).isEqualTo(CrashingWriter.KILLED);

    directory.save(Histories.of(QUERY, "later"));
    assertThat(ids(directory.read(QUERY))).containsExactly(runs.split(" "));
    assertThat(names()).hasSize(filesLeft);
  }

  @Test
  void foreignAndNewerFilesAreSkippedAndLeftInPlace() throws IOException {
    plant(QUERY + "_odd.json", "[]");
    plant(QUERY + "_newer.json", FORMAT_1.replace("\"format\":1", "\"format\":3"));
    plant(QUERY + "_huge.json", FORMAT_1 + " ".repeat(1 << 20));
    plant("notes.txt", "mine");
    List<String> planted = names();
    for (String name : planted) {
      files.setTimes(new Path(root, "abc/" + name), 0, -1);
    }
    directory.save(Histories.of(QueryFingerprint.of(0xabc0000000000002L, 1), "other"));
    directory.save(Histories.of(QUERY, "new"));

    assertThat(ids(directory.read(QUERY))).containsExactly("new");
    assertThat(names()).containsAll(planted);
    assertThat(warnings.stream().distinct().map(line -> line.replaceFirst(".*[_/]", "")))
        .containsExactlyInAnyOrder(
            "odd.json: it is not a history",
            "newer.json: it is of format 3, and this Graft reads up to 2",
            "huge.json: it is over 1 MiB",
            "notes.txt: it is not a history");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 14, 100})
  void aTornFileIsRemovedOnceNoWriterCanStillHaveIt(int length) throws IOException {
    Path abandoned = plant(QUERY + "_a.json", FORMAT_1.substring(0, length));
    Path begun = plant(QUERY + "_b.json", FORMAT_1.substring(0, length));
    files.setTimes(abandoned, System.currentTimeMillis() - DAYS.toMillis(2), -1);

    directory.save(Histories.of(QUERY, "run"));

    assertThat(files.exists(abandoned)).isFalse();
    assertThat(files.exists(begun)).isTrue();
    assertThat(warnings)
        .map(line -> line.replaceFirst(".*_", ""))
        .containsExactlyInAnyOrder(
            "a.json: it is incomplete", "b.json: it is incomplete, or being written");
  }

  @Test
  void idleQueriesMakeRoom() throws IOException {
    Path idle = plant(QUERY + "_a.json", FORMAT_1);
    files.setTimes(idle, System.currentTimeMillis() - DAYS.toMillis(101), -1);
    directory.save(Histories.of(QueryFingerprint.of(0xabc1000000000000L, 1), "run"));
    assertThat(files.exists(idle)).isFalse();

    for (int query = 0; query < HistoryShard.MAX_QUERIES + 5; query++) {
      directory.save(Histories.of(QueryFingerprint.of(0xabc2000000000000L + query, 1), "run"));
    }
    assertThat(names()).hasSize(HistoryShard.MAX_QUERIES);
  }

  private Path plant(String name, String text) throws IOException {
    Path file = new Path(root, "abc/" + name);
    try (OutputStream output = files.create(file)) {
      output.write(text.getBytes(UTF_8));
    }
    return file;
  }

  private List<String> names() throws IOException {
    return Arrays.stream(files.listStatus(new Path(root, "abc")))
        .map(status -> status.getPath().getName())
        .toList();
  }
}
