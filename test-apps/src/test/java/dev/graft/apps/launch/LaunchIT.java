package dev.graft.apps.launch;

import static dev.graft.apps.harness.Build.COMET_VERSION;
import static dev.graft.apps.harness.Sessions.OPTIMIZER;
import static dev.graft.apps.harness.Sessions.THRESHOLD;
import static dev.graft.apps.harness.Sessions.UNREACHABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.graft.api.CostEstimator;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.apps.harness.ForkedJvm;
import dev.graft.apps.harness.Jars;
import dev.graft.apps.harness.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test starts a job that asks for every query to fall back, in a different deployment. */
class LaunchIT {
  private static final List<String> ON_SPARK = List.of("[[4905]] on Spark", "[[4905]] on Spark");
  private static final List<String> ON_COMET = List.of("[[4905]] on Comet", "[[4905]] on Comet");
  private static final String READY = "INFO graft comet version=" + COMET_VERSION + " mode=ready";
  private static final String OFF = "WARN graft comet version=" + COMET_VERSION + " mode=off: ";

  @TempDir Path directory;

  @Test
  void theFileAppliesWhereTheConfIsWrongOrSilent() throws Exception {
    Path file =
        Files.writeString(
            directory.resolve("graft.conf"),
            """
            spark.comet.cbo.enabled           true
            spark.comet.cbo.speedupThreshold  1e100
            spark.graft.comet.mode            comet
            spark.graft.comet.mod             observe
            """);
    Output output =
        new ForkedJvm(directory)
            .withAgent(file)
            .conf(THRESHOLD, "high")
            .conf("spark.graft.comet.mode", "choose")
            .run(SmallJob.class, "comet");
    assertThat(output.out()).isEqualTo(ON_SPARK);
    assertThat(output.log())
        .containsExactlyInAnyOrder(
            READY,
            "WARN graft ignores spark.comet.cbo.speedupThreshold='high' in the start-up conf:"
                + " it must be a number, 0 or more",
            "WARN graft ignores spark.graft.comet.mod in "
                + file
                + ", line 4: there is no such key. The nearest is spark.graft.comet.mode");
  }

  @Test
  void cometMaySitInAChildLoader() throws Exception {
    String jar = Jars.comet().toString();
    Output output =
        fallingBack()
            .withAgent()
            .without(Jars::isComet)
            .run(SmallJob.class, jar, "SET " + THRESHOLD + "=0");
    assertThat(output.out()).containsExactly("[[4905]] on Spark", "[[4905]] on Comet");
    assertThat(output.log()).containsExactly(READY);
  }

  @Test
  void withoutCometItSaysSo() throws Exception {
    Output output = fallingBack().withAgent().without(Jars::isComet).run(SmallJob.class, "plain");
    assertThat(output.out()).isEqualTo(ON_SPARK);
    assertThat(output.log())
        .containsExactly(
            "WARN graft comet version=none mode=off:"
                + " spark.comet.cbo.enabled is true, but the session has no Comet");
  }

  @Test
  void aCometWithOneUnrecognisedRuleIsLeftAlone() throws Exception {
    Output output = fallingBack().withAgent().first(patchedExecRule()).run(SmallJob.class, "comet");
    assertThat(output.out()).isEqualTo(ON_COMET);
    assertThat(output.log())
        .containsExactly(
            OFF + "org.apache.comet.rules.CometExecRule has no method SparkPlan apply(SparkPlan)");
  }

  @Test
  void aMissingFileLeavesStockComet() throws Exception {
    Path file = directory.resolve("missing.conf");
    Output output = fallingBack().withAgent(file).run(SmallJob.class, "comet");
    assertThat(output.out()).isEqualTo(ON_COMET);
    assertThat(output.log())
        .singleElement()
        .asString()
        .startsWith(OFF + "cannot read the settings file " + file);
  }

  @Test
  void theMasterSwitchLeavesStockComet() throws Exception {
    Output output =
        fallingBack().withAgent().conf("spark.graft.enabled", false).run(SmallJob.class, "comet");
    assertThat(output.out()).isEqualTo(ON_COMET);
    assertThat(output.log()).containsExactly(OFF + "spark.graft.enabled is false");
  }

  @Test
  void aCometThatHasDisabledItselfIsNotReportedReady() throws Exception {
    Output output =
        fallingBack()
            .withAgent()
            .conf("spark.sql.extensions", "org.apache.comet.CometSparkSessionExtensions")
            .run(SmallJob.class, "plain");
    assertThat(output.out()).isEqualTo(ON_SPARK);
    assertThat(output.log())
        .singleElement()
        .asString()
        .startsWith(OFF + "Comet has disabled itself");
  }

  @Test
  void anEstimatorThatThrowsLeavesTheBuiltInEstimate() throws Exception {
    String name = getClass().getName() + "$Throwing";
    Output output =
        fallingBack().withAgent().conf("spark.graft.estimator", name).run(SmallJob.class, "comet");
    assertThat(output.out()).isEqualTo(ON_SPARK);
    assertThat(output.log())
        .map(line -> line.replaceFirst("\\(LaunchIT.*", ""))
        .containsExactly(
            READY,
            "WARN graft's estimator "
                + name
                + " failed, so the built-in estimate decides: java.lang.IllegalStateException at "
                + name
                + ".estimate",
            "WARN graft asks the estimator " + name + " only once a minute until it answers again");
  }

  /** The real rule with its methods marked as bridges, so that it runs but Graft finds no hook. */
  private Path patchedExecRule() throws IOException {
    String rule = "org/apache/comet/rules/CometExecRule";
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(rule)
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String descriptor, String signature, String[] thrown) {
                int bridge = name.equals("apply") ? Opcodes.ACC_BRIDGE : 0;
                return super.visitMethod(access | bridge, name, descriptor, signature, thrown);
              }
            },
            0);
    Path classes = directory.resolve("patch");
    Files.createDirectories(classes.resolve(rule).getParent());
    Files.write(classes.resolve(rule + ".class"), writer.toByteArray());
    return classes;
  }

  private ForkedJvm fallingBack() {
    return new ForkedJvm(directory).conf(OPTIMIZER, true).conf(THRESHOLD, UNREACHABLE);
  }

  public static final class Throwing implements CostEstimator {
    @Override
    public Optional<Estimate> estimate(Operator spark, Operator comet, Estimate builtIn) {
      throw new IllegalStateException("no model");
    }
  }
}
