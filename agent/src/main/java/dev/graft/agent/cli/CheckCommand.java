package dev.graft.agent.cli;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.graft.GraftConf;
import dev.graft.agent.instrument.CometInstrumentation;
import dev.graft.agent.instrument.GlutenBuildReader;
import dev.graft.agent.instrument.GlutenInstrumentation;
import dev.graft.agent.instrument.HookTransformer;
import dev.graft.agent.support.Accelerator;
import dev.graft.agent.support.Log;
import dev.graft.config.LocalSettingsFile;
import dev.graft.config.RawSetting;
import dev.graft.engine.cost.ProfileKeys;
import dev.graft.engine.cost.Profiles;
import dev.graft.gluten.DeclarationLoader;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Checks settings files, and tells whether Graft supports a Comet or Gluten jar.",
      "It needs no Spark, and exits with 1 if anything is amiss."
    })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
  @Mixin private CommandOutput output;

  @Parameters(paramLabel = "FILE", arity = "1..*", description = "A settings file, or a .jar.")
  private List<String> paths;

  private final Result result = new Result();

  @Override
  public Integer call() {
    for (String path : paths) {
      try {
        if (path.endsWith(".jar")) {
          checkJar(Paths.get(path));
        } else {
          checkSettings(path);
        }
      } catch (IOException e) {
        output.warn("graft cannot read " + e.getMessage());
      }
    }
    result.ok = !output.hasWarned();
    output.print("check", result);
    return result.ok ? 0 : 1;
  }

  /** It shows no value, as one may be a secret. */
  private void checkSettings(String path) throws IOException {
    List<RawSetting> entries = LocalSettingsFile.read(path, GraftConf::owns, output::warn);
    GraftConf.resolve(entries, output::warn)
        .find(ProfileKeys.FILE)
        .ifPresent(profile -> Profiles.check(profile, output::warn));
    DeclarationLoader.find(entries, emptyList(), "velox", output::warn);
    result.files.add(new CheckedFile(path, entries));
  }

  private void checkJar(Path path) throws IOException {
    try (URLClassLoader jar = Jars.open(singletonList(path), null)) {
      Log log = new Log();
      Map<String, Optional<String>> comet =
          new HookTransformer(new CometInstrumentation(log), log).tryOn(jar);
      comet.keySet().retainAll(CometInstrumentation.cometRules());
      Map<String, Optional<String>> gluten =
          new HookTransformer(new GlutenInstrumentation(log), log).tryOn(jar);
      if (!comet.isEmpty()) {
        CometInstrumentation.cometRules()
            .forEach(rule -> comet.putIfAbsent(rule, Optional.of("there is no class " + rule)));
        String mode = isWoven(path, comet) ? "ready" : "off";
        result.jars.add(new CheckedJar(path, "comet", Accelerator.COMET.version(jar), mode));
      }
      if (!gluten.isEmpty()) {
        // A class that cannot be woven may not be readable either.
        String mode = isWoven(path, gluten) ? new GlutenBuildReader().apply(jar).mode() : "off";
        result.jars.add(new CheckedJar(path, "gluten", Accelerator.GLUTEN.version(jar), mode));
      }
      if (comet.isEmpty() && gluten.isEmpty()) {
        output.warn("graft finds neither Comet's rules nor GlutenConfig in " + path);
      }
    }
  }

  /** Warns if it is not. */
  private boolean isWoven(Path path, Map<String, Optional<String>> refusals) {
    Optional<String> refusal =
        refusals.values().stream().filter(Optional::isPresent).map(Optional::get).findFirst();
    refusal.ifPresent(reason -> output.warn("graft does not support " + path + ": " + reason));
    return !refusal.isPresent();
  }

  static final class Result {
    boolean ok;
    final List<CheckedFile> files = new ArrayList<>();
    final List<CheckedJar> jars = new ArrayList<>();
  }

  static final class CheckedFile {
    final String path;
    final List<String> keys;

    CheckedFile(String path, List<RawSetting> entries) {
      this.path = path;
      keys = entries.stream().map(RawSetting::key).collect(toList());
    }
  }

  static final class CheckedJar {
    final String path;
    final String product;
    final String version;
    final String mode;

    CheckedJar(Path path, String product, String version, String mode) {
      this.path = path.toString();
      this.product = product;
      this.version = version;
      this.mode = mode;
    }
  }
}
