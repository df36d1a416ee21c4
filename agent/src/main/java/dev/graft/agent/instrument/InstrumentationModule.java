package dev.graft.agent.instrument;

import java.util.List;
import java.util.Optional;

/** The hooks for one product. Only {@link #targets} is called before a target loads. */
public interface InstrumentationModule {
  /** The names of the classes to weave. */
  List<String> targets();

  List<Hook> hooks(String target);

  /**
   * The internal name of a package whose targets count only once the JVM has loaded a class from
   * it.
   */
  default Optional<String> optionalPackage() {
    return Optional.empty();
  }

  /** Called as a target loads, with the reason if it was left without its hooks. */
  default void onLoad(String target, ClassLoader loader, Optional<String> refusal) {}
}
