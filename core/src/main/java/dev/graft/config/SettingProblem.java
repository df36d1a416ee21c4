package dev.graft.config;

import com.google.auto.value.AutoValue;

/** The reason why a key and value that somebody wrote cannot be used. */
@AutoValue
public abstract class SettingProblem {
  SettingProblem() {}

  static SettingProblem unknownKey(String key, String place, String why) {
    return new AutoValue_SettingProblem(key, place, why, true);
  }

  static SettingProblem of(String what, String place, String why) {
    return new AutoValue_SettingProblem(what, place, why, false);
  }

  abstract String what();

  abstract String place();

  abstract String why();

  public abstract boolean isUnknownKey();

  /** The warning for a setting that Graft goes on without. */
  public final String warning() {
    return "graft ignores " + this;
  }

  @Override
  public final String toString() {
    return what() + " in " + place() + ": " + why();
  }
}
