package dev.graft.gluten;

import dev.graft.api.Mutability;
import java.util.List;
import java.util.Optional;

/** What deliveries need of the JVM around them. Every answer is of the moment. */
public interface GlutenEnvironment {
  /** Users' and components' declarations, in order of precedence. */
  List<SourcedDeclaration> declarations();

  /** A number that changes when this thread may see other jars or another start-up conf. */
  int declarationSourcesHash();

  Optional<String> ownerDefault(String key);

  boolean isStatic(String key);

  /**
   * Makes Spark accept {@code SET} for a static key. It warns, and does not throw, if it cannot.
   */
  void allowSet(String key);

  /** How Spark SQL or Gluten has the key registered, if at all. */
  Optional<Mutability> registration(String key);

  String hadoopUser();

  String hadoopTokens();

  void infoOnce(String message);

  void warnOnce(String message);
}
