package dev.graft.agent.cli;

import dev.graft.agent.instrument.GlutenBuildReader;
import dev.graft.agent.runtime.GraftRuntime;
import dev.graft.agent.spark.gluten.NativeConfDryRun;
import dev.graft.agent.support.Exceptions;
import dev.graft.config.LocalSettingsFile;
import dev.graft.config.RawSetting;
import dev.graft.gluten.KeyExplainer;
import dev.graft.gluten.NativeConfPreview;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "gluten",
    description = {
      "Shows what a conf file gives Gluten's native code, which of its keys never arrive, and what the corrections would change.",
      "It needs the Spark that the Gluten jar was built for, and starts no job."
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class GlutenCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private CommandOutput output;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "The job's settings and Graft's, as in spark-defaults.conf.")
  private String file;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "JAR",
      description = "Gluten's jar, and those of components that declare keys.")
  private List<Path> jars;

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      defaultValue = "velox",
      description = "velox or ch. Default: velox.")
  private String backend;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "Tells only what happens to this key, and why.")
  private @Nullable String key;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!backend.equals("velox") && !backend.equals("ch")) {
      throw new ParameterException(spec.commandLine(), "--backend must be velox or ch");
    }
    if (key != null && !key.matches("[^\\s=]+")) {
      // It is not quoted, because it may hold a secret value.
      throw new ParameterException(spec.commandLine(), "--key takes a key, without a value");
    }
    List<RawSetting> conf = LocalSettingsFile.read(file, name -> name.contains("."), output::warn);
    try (URLClassLoader gluten = Jars.open(jars, new WithoutGluten())) {
      if (!SparkSubmitLauncher.hasSpark()) {
        return SparkSubmitLauncher.runLocally(spec);
      }
      Thread.currentThread().setContextClassLoader(gluten);
      if (GraftRuntime.isStarted()) {
        // Spark's defaults may attach the agent to this JVM too.
        GraftRuntime.get().gluten().disableOnThisThread();
      }
      NativeConfDryRun run = new NativeConfDryRun(gluten, conf);
      NativeConfPreview preview =
          run.preview(new GlutenBuildReader().apply(gluten), backend, output::warn);
      KeyExplainer explainer = run.explainer(preview);
      if (key == null) {
        NativeConfReport.print(preview, explainer, output);
      } else {
        NativeConfReport.print(preview, explainer.explain(key), output);
      }
      return 0;
    } catch (LinkageError e) {
      throw new IOException(
          "this Gluten does not load on this Spark: " + Exceptions.describe(e), e);
    } catch (IllegalArgumentException e) {
      // Its message may quote a secret.
      throw new IOException(
          "Gluten or Spark rejects a value in " + file + ", with " + e.getClass().getName(), e);
    }
  }

  /** Hides a Gluten that is installed in Spark, which would take the place of the named one. */
  private static final class WithoutGluten extends ClassLoader {
    WithoutGluten() {
      super(GlutenCommand.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.matches("org\\.apache\\..*[Gg]luten.*")) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }

    @Override
    public @Nullable URL getResource(String name) {
      return name.startsWith("gluten-") || name.startsWith("org/apache/gluten/")
          ? null
          : super.getResource(name);
    }
  }
}
