package dev.graft.agent.spark.gluten;

import static java.util.stream.Collectors.joining;
import static org.apache.commons.lang3.reflect.FieldUtils.readDeclaredField;
import static org.apache.commons.lang3.reflect.FieldUtils.writeDeclaredField;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.api.Mutability;
import dev.graft.config.RawSetting;
import dev.graft.gluten.DeclarationLoader;
import dev.graft.gluten.GlutenEnvironment;
import dev.graft.gluten.SourcedDeclaration;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.internal.SQLConf$;
import org.jspecify.annotations.Nullable;

/** The JVM that Gluten runs in. */
final class SparkGlutenEnvironment implements GlutenEnvironment {
  private final ClassLoader gluten;
  private final String backend;
  private final Supplier<List<RawSetting>> startUp;
  private final Consumer<String> news;
  private final Consumer<String> warnings;
  private final OwnerDefaults owners;

  SparkGlutenEnvironment(
      ClassLoader gluten,
      String backend,
      Supplier<List<RawSetting>> startUp,
      Consumer<String> news,
      Consumer<String> warnings) {
    this.gluten = gluten;
    this.backend = backend;
    this.startUp = startUp;
    this.news = news;
    this.warnings = warnings;
    this.owners = new OwnerDefaults(gluten);
  }

  @Override
  public List<SourcedDeclaration> declarations() {
    // Spark puts the application's jars in the context loader, which may not be Gluten's.
    List<ClassLoader> loaders = new ArrayList<>();
    loaders.add(gluten);
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    if (context != null && context != gluten) {
      loaders.add(context);
    }
    return DeclarationLoader.find(startUp.get(), loaders, backend, warnings);
  }

  @Override
  public int declarationSourcesHash() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return 31 * (31 * System.identityHashCode(context) + System.identityHashCode(SparkEnv.get()))
        + jars(context);
  }

  /** ADD JAR grows Spark's loader in place. Under a shell, an executor's wraps that one. */
  private static int jars(@Nullable ClassLoader loader) {
    if (loader == null) {
      return 0;
    }
    return loader instanceof URLClassLoader
        ? ((URLClassLoader) loader).getURLs().length
        : jars(
            ScalaReflection.className(loader).equals("ExecutorClassLoader")
                ? ScalaReflection.get(loader, "parentLoader", ClassLoader.class)
                : loader.getParent());
  }

  @Override
  public Optional<String> ownerDefault(String key) {
    return owners.defaultOf(key);
  }

  @Override
  public boolean isStatic(String key) {
    return SQLConf$.MODULE$.isStaticConfigKey(key);
  }

  @Override
  public void allowSet(String key) {
    try {
      if (isStatic(key)) {
        // SQLConf can only add a key. This replaces the set under its lock, as that does.
        synchronized (readDeclaredField(SQLConf$.MODULE$, "staticConfKeysUpdateLock", true)) {
          Set<Object> rest =
              new HashSet<>((Set<?>) readDeclaredField(SQLConf$.MODULE$, "staticConfKeys", true));
          rest.remove(key);
          writeDeclaredField(SQLConf$.MODULE$, "staticConfKeys", rest, true);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      warnOnce("graft cannot make this Spark accept SET for " + key + ": " + e);
    }
  }

  @Override
  public Optional<Mutability> registration(String key) {
    if (isStatic(key)) {
      return Optional.of(Mutability.STATIC);
    }
    return SQLConf$.MODULE$.containsConfigKey(key) || owners.glutenEntry(key).isPresent()
        ? Optional.of(Mutability.MODIFIABLE)
        : Optional.empty();
  }

  @Override
  public String hadoopUser() {
    return Uncheck.get(UserGroupInformation::getCurrentUser).getUserName();
  }

  @Override
  public String hadoopTokens() {
    return Uncheck.get(UserGroupInformation::getCurrentUser).getTokens().stream()
        .map(token -> Uncheck.get(token::encodeToUrlString))
        .collect(joining("\0"));
  }

  @Override
  public void infoOnce(String message) {
    news.accept(message);
  }

  @Override
  public void warnOnce(String message) {
    warnings.accept(message);
  }
}
