package dev.graft.api;

import java.util.List;

/**
 * Declares a component's native settings from its own jar. Name the class in {@code
 * META-INF/services/dev.graft.api.DeclarationProvider}. If it throws, Graft warns and goes on
 * without its declarations.
 */
public interface DeclarationProvider {
  /**
   * Returns the declarations for the backend in use.
   *
   * @param backend Gluten's name for it: {@code velox} or {@code ch}
   */
  List<Declaration> declarations(String backend);
}
