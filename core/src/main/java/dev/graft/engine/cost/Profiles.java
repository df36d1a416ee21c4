package dev.graft.engine.cost;

import dev.graft.config.BundledSettings;
import dev.graft.config.LocalSettingsFile;
import dev.graft.config.Settings;
import dev.graft.engine.CometVersions;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds the coefficients for a Comet. */
public final class Profiles {
  /** Newest first, so that a tie goes to the coefficients that send less back to Spark. */
  static final List<String> BUILT_IN =
      Collections.unmodifiableList(Arrays.asList("1.2.0", "1.1.0", "0.12.0", "0.9.0"));

  private Profiles() {}

  /** The user's file, if one is named and can be read, over the nearest built-in profile. */
  public static Settings load(String comet, Optional<String> file, Consumer<String> warnings) {
    String nearest = CometVersions.nearest(comet, BUILT_IN);
    Optional<Settings> own = file.flatMap(path -> readFile(path, warnings));
    own.flatMap(profile -> profile.find(ProfileKeys.COMET))
        .filter(measured -> !measured.equals(comet))
        .ifPresent(
            measured ->
                warnings.accept(
                    String.format(
                        "graft's profile %s is for Comet %s, not %s; calibrate again",
                        file.orElse(""), measured, comet)));
    if (!own.isPresent() && !nearest.equals(comet)) {
      warnings.accept(
          String.format(
              "graft has no cost coefficients for Comet %s and takes those of %s; calibrate measures your own",
              comet, nearest));
    }
    Settings builtIn = builtIn(nearest);
    return own.map(coefficients -> coefficients.over(builtIn)).orElse(builtIn);
  }

  /** Reports whatever a job would find wrong with the file, on any Comet. */
  public static void check(String path, Consumer<String> warnings) {
    readFile(path, warnings);
  }

  private static Settings builtIn(String version) {
    return Settings.resolve(
        ProfileKeys.INSIDE,
        BundledSettings.entries(Profiles.class, "comet-" + version + ".conf"),
        BundledSettings::fail);
  }

  private static Optional<Settings> readFile(String path, Consumer<String> warnings) {
    try {
      Settings profile =
          Settings.resolve(ProfileKeys.INSIDE, LocalSettingsFile.read(path, key -> true, warnings));
      String format = profile.find(ProfileKeys.FORMAT).orElse("missing");
      if (!format.equals(ProfileKeys.CURRENT_FORMAT)) {
        throw new IOException(
            String.format(
                "%s: its %s is %s, not %s",
                path, ProfileKeys.FORMAT.key(), format, ProfileKeys.CURRENT_FORMAT));
      }
      profile.problems().forEach(problem -> warnings.accept(problem.warning()));
      return Optional.of(profile);
    } catch (IOException e) {
      warnings.accept(
          "graft takes its built-in cost coefficients: cannot read the profile " + e.getMessage());
      return Optional.empty();
    }
  }
}
