package dev.graft.gluten;

import java.util.Map;
import java.util.function.BiConsumer;

/** One call of one of Gluten's two methods. */
public interface NativeConfCall {
  void forEachSetting(BiConsumer<String, String> action);

  /** Runs Gluten's own method on these settings, and returns a copy of its result. */
  Map<String, String> original();

  /** Runs Gluten's own method with nothing set. */
  Map<String, String> originalDefaults();
}
