package dev.graft.engine.cost;

import dev.graft.config.Setting;
import dev.graft.config.ValueFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The key that names a profile, and the keys inside one. */
public final class ProfileKeys {
  public static final Setting<String> FILE =
      Setting.of(
              "spark.graft.profile",
              ValueFormat.path("a local path"),
              "A file of cost coefficients from `calibrate`, in place of the built-in one for this Comet")
          .atStartUp();

  static final String CURRENT_FORMAT = "1";
  static final Setting<String> FORMAT = header("format");
  static final Setting<String> SPARK = header("spark");
  static final Setting<String> COMET = header("comet");
  static final Setting<String> ERROR = header("error");
  static final List<Setting<?>> INSIDE = inside();

  private ProfileKeys() {}

  private static Setting<String> header(String name) {
    return Setting.of(FILE.key() + "." + name, ValueFormat.text("text"), name);
  }

  private static List<Setting<?>> inside() {
    List<Setting<?>> keys = new ArrayList<>(CostKeys.ALL);
    Collections.addAll(keys, FORMAT, SPARK, COMET, ERROR);
    return Collections.unmodifiableList(keys);
  }
}
