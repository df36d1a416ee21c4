package dev.graft.gluten;

import java.util.Map;

/** One call of one of Gluten's two methods. */
public interface NativeConfCall {
  /** Returns a copy of the settings that were passed. */
  Map<String, String> settings();

  /** Runs Gluten's own method on these settings, and returns a copy of its result. */
  Map<String, String> original();

  /** Runs Gluten's own method with nothing set. */
  Map<String, String> originalDefaults();
}
