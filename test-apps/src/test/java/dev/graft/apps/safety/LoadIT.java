package dev.graft.apps.safety;

import static dev.graft.apps.harness.Sessions.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.Answers;
import dev.graft.apps.harness.Build;
import dev.graft.apps.harness.GraftLog;
import dev.graft.apps.harness.HistoryFiles;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.harness.TunedSessions;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.ObjectName;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A busy driver with a history. {@code -Dload=20000} runs that many queries. */
@Tag("learning")
@EnabledIfSystemProperty(named = "thorough", matches = "true")
class LoadIT {
  private static final int THREADS = 16;
  private static final int QUARTER = Integer.getInteger("load", 320) / 4;
  private static final int QUERIES_PER_SESSION = Math.min(20, QUARTER / THREADS);
  private static final String FILTER = "SELECT day FROM days WHERE day > 8";
  private static final String RANGE = "SELECT max(id) FROM range(0, 10, 1, 1)";

  private final AtomicInteger withCandidate = new AtomicInteger();

  @RegisterExtension final GraftLog log = new GraftLog();

  @Test
  void noDecisionCrossesToAnotherQueryAndNothingPilesUp() throws Exception {
    Sessions.stock().sql("SELECT max(day) FROM days").collect();
    HistoryFiles history =
        new HistoryFiles(
            Path.of(System.getProperty("spark.graft.history.dir")),
            Plans.analysis(Sessions.keeping().sql(RANGE), "Fingerprint"));
    history.forget();
    history.plant("", 0, "history native-range 1000");
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    List<Long> objects = new ArrayList<>();
    try {
      while (objects.size() < 4) {
        List<Callable<Void>> sessions =
            IntStream.range(0, QUARTER / QUERIES_PER_SESSION)
                .<Callable<Void>>mapToObj(number -> () -> serve(number))
                .toList();
        for (Future<Void> session : threads.invokeAll(sessions, 30, TimeUnit.MINUTES)) {
          session.get();
        }
        objects.add(liveObjects());
        System.out.printf(
            "After %,d queries: %,d plans and objects of Graft's, in a heap of %,d MB%n",
            objects.size() * QUARTER,
            objects.get(objects.size() - 1),
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
      }
    } finally {
      threads.shutdownNow();
    }

    // One object left by each query would be three quarters more.
    assertThat(objects.get(3) - objects.get(0)).isLessThan(QUARTER);
    assertThat(withCandidate.get() > 0).isEqualTo(Build.COMET_VERSION.equals("1.2.0"));
    assertThat(log.at("WARN")).isEmpty();
  }

  @Test
  void aSessionItsPlanAndItsClassLoaderCanBeCollected() throws Exception {
    Sessions.stock().sql("SELECT 1").collect();
    FutureTask<List<WeakReference<?>>> work =
        new FutureTask<>(
            () -> {
              ClassLoader loader = new URLClassLoader(new URL[0], getClass().getClassLoader());
              Thread.currentThread().setContextClassLoader(loader);
              SparkSession session = Sessions.fallingBack();
              // Only planned, because Spark's own threads hold on to what has run on them.
              Dataset<Row> query = session.sql("SELECT max(id) FROM range(9)");
              assertThat(Plans.explain(query)).contains("Fingerprint: ");
              return Stream.of(loader, session, query.queryExecution())
                  .<WeakReference<?>>map(WeakReference::new)
                  .toList();
            });
    new Thread(work).start();
    List<WeakReference<?>> left = work.get();

    for (int second = 0;
        second < 120 && !left.stream().allMatch(each -> each.refersTo(null));
        second++) {
      Thread.sleep(1000);
      System.gc();
    }

    assertThat(left).map(WeakReference::get).containsOnlyNulls();
  }

  private Void serve(int number) {
    boolean onComet = number % 2 == 0;
    SparkSession session =
        switch (number % 6) {
          case 0 -> TunedSessions.favouring("native-range");
          case 1, 3 -> Sessions.fallingBack();
          case 2 -> set(Sessions.fallingBack(), Sessions.MODE, "observe");
          case 4 -> set(Sessions.fallingBack(), Sessions.OPTIMIZER, false);
          default -> set(Sessions.keeping(), Sessions.MODE, "spark");
        };
    set(session, Sessions.ADAPTIVE, number % 5 > 0);
    for (int run = 0; run < QUERIES_PER_SESSION; run++) {
      String text =
          switch (run % 5) {
            case 0 -> "SELECT max(day) FROM days WHERE day < (SELECT count(*) FROM days)";
            case 1 -> onComet ? RANGE : FILTER;
            default -> FILTER;
          };
      Dataset<Row> query = session.sql(text);
      assertThat(Answers.of(() -> query)).containsExactly("[9]");
      if (text.equals(RANGE)) {
        boolean chosen = Plans.explain(query).contains("Decision: Comet with native-range");
        assertThat(Plans.names(query).contains("CometRangeExec"))
            .as(Plans.explain(query))
            .isEqualTo(chosen);
        withCandidate.addAndGet(chosen ? 1 : 0);
      } else {
        assertThat(Plans.usesComet(query)).as("session %d is on Comet", number).isEqualTo(onComet);
      }
    }
    return null;
  }

  /** The histogram collects the garbage first. A weak map drops its values at its next use. */
  private static long liveObjects() throws Exception {
    Sessions.stock().sparkContext().listenerBus().waitUntilEmpty(600_000);
    System.gc();
    Thread.sleep(200);
    Plans.explain(Sessions.keeping().sql(FILTER));
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {null},
                new String[] {String[].class.getName()});
    return histogram
        .toString()
        .lines()
        .filter(line -> line.matches(".* (dev\\.graft\\.(?!apps).*|.*\\.QueryExecution)"))
        // A history keeps up to 100 of these for each query.
        .filter(line -> !line.endsWith("AutoValue_Run"))
        .mapToLong(line -> Long.parseLong(line.strip().split(" +", -1)[1]))
        .sum();
  }
}
