package dev.graft.agent.cli;

import dev.graft.agent.spark.calibration.Calibration;
import dev.graft.api.Cost;
import dev.graft.engine.cost.CalibrationSample;
import dev.graft.engine.cost.CoefficientFit;
import dev.graft.engine.cost.ProfileWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "calibrate",
    description = {
      "Measures the cost model's coefficients on this cluster, and writes them to a profile.",
      "Run it with spark-submit in client mode, with the Comet settings of your jobs."
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CalibrateCommand implements Callable<Integer> {
  /** Leaves time within ten minutes to start Spark, to fit, and for the probes that run over. */
  private static final Duration BUDGET = Duration.ofMinutes(8);

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "PROFILE", description = "The local file to write.")
  private Path output;

  @Option(
      names = "--scratch",
      paramLabel = "DIRECTORY",
      description =
          "Where to keep 100 MB of tables for each core meanwhile. All executors must reach it. Default: Spark's warehouse.")
  private @Nullable String scratch;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      defaultValue = "1",
      description = "Scales the probes' data. Less is quicker and less exact. Default: 1.")
  private double scale;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Main.requireWritable(output, spec);
    if (!(scale > 0 && Double.isFinite(scale))) {
      throw new ParameterException(spec.commandLine(), "--scale must be a number above 0");
    }
    if (!SparkSubmitLauncher.hasSpark()) {
      return SparkSubmitLauncher.run(spec);
    }
    calibrate(output.toAbsolutePath(), spec.commandLine().getOut());
    return 0;
  }

  private void calibrate(Path file, PrintWriter out) throws IOException {
    try (Calibration calibration = new Calibration(out)) {
      List<CalibrationSample> samples =
          calibration.run(Optional.ofNullable(scratch), scale, BUDGET);
      CoefficientFit fit = new CoefficientFit(samples);
      Map<String, Double> coefficients = fit.coefficients();
      coefficients.putAll(calibration.switches().coefficients(coefficients));
      ProfileWriter profile =
          new ProfileWriter(
              calibration.sparkVersion(), calibration.cometVersion(), fit.error(), coefficients);
      profile.comment(
          "Each probe's task time in ms on Spark and on Comet, and the model's speed-up.");
      for (CalibrationSample sample : samples) {
        Cost predicted = fit.predict(sample);
        profile.comment(
            String.format(
                Locale.ROOT,
                "%-18s %6.0f %6.0f %6.2f",
                sample.name(),
                sample.measured().spark() / 1e6,
                sample.measured().comet() / 1e6,
                predicted.spark() / predicted.comet()));
      }
      profile.save(file);
      out.printf(
          "The median error of a probe's speed-up is %.0f%%. Use the profile with%n"
              + "  --conf spark.graft.profile=%s%n",
          100 * fit.error(), file);
    }
  }
}
