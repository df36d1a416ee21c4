package dev.graft.apps.veto;

import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.Output;
import dev.graft.apps.harness.Plans;
import dev.graft.apps.harness.Sessions;
import dev.graft.apps.session.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import scala.collection.JavaConverters;

@EnabledIfSystemProperty(named = "comet.version", matches = "1\\.2\\.0")
class CometOnlyFeaturesIT {
  /**
   * The expression is Comet's own, but it has no library behind it, so the query is only planned.
   */
  @Test
  void aNativeUdfStaysOnComet() {
    SparkSession session = Sessions.fallingBack();
    session
        .sessionState()
        .functionRegistry()
        .registerFunction(
            new FunctionIdentifier("same"),
            new ExpressionInfo("same", "same"),
            CometOnlyFeaturesIT::nativeCall);
    Dataset<Row> query = session.sql("SELECT /*+ REPARTITION(200) */ same(id) FROM sales");
    assertThat(Plans.names(query)).contains("CometProjectExec");
    assertThat(Plans.analysis(query, "Veto")).contains("native UDF");
  }

  @Test
  @EnabledIfSystemProperty(named = "thorough", matches = "true")
  void aReaderOfCometsOwnCacheGetsADecision(@TempDir Path directory) throws Exception {
    Output job =
        new ForkedJvm(directory)
            .withAgent()
            .conf("spark.comet.exec.inMemoryCache.enabled", true)
            .conf(Sessions.OPTIMIZER, true)
            .run(CachingJob.class);
    assertThat(job.out()).containsExactly("[[4950]] Comet true", "[[4950]] Spark false");
    assertThat(job.log()).noneMatch(line -> line.startsWith("WARN"));
  }

  private static Expression nativeCall(Object arguments) {
    Object types = JavaConverters.asScalaBuffer(List.of(DataTypes.LongType)).toList();
    try {
      return (Expression)
          Class.forName("org.apache.comet.udf.NativeUdfCall")
              .getConstructors()[0]
              .newInstance("same", "/libsame.so", types, DataTypes.LongType, true, arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  public static final class CachingJob {
    private CachingJob() {}

    public static void main(String[] arguments) {
      SparkSession spark = LocalSpark.withComet(Path.of("").toAbsolutePath()).getOrCreate();
      spark.sql("CREATE TABLE numbers USING parquet AS SELECT id FROM range(100)");
      spark.sql("CACHE TABLE numbers");
      for (String threshold : List.of("0", Sessions.UNREACHABLE)) {
        spark.conf().set(Sessions.THRESHOLD, threshold);
        Dataset<Row> query = spark.sql("SELECT sum(id) FROM numbers");
        System.out.println(
            query.collectAsList()
                + " "
                + Plans.analysis(query, "Decision")
                + " "
                + Plans.names(query).contains("CometInMemoryTableScanExec"));
      }
      spark.stop();
    }
  }
}
