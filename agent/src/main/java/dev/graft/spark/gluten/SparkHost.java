package dev.graft.spark.gluten;

import dev.graft.api.Mutability;
import dev.graft.declarations.Declared;
import dev.graft.declarations.Discovery;
import dev.graft.delivery.Host;
import dev.graft.log.Log;
import dev.graft.settings.Entry;
import dev.graft.spark.SparkSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.internal.SQLConf$;

/** The driver or executor that Gluten runs in. */
final class SparkHost implements Host {
  private final ClassLoader gluten;
  private final String backend;
  private final Map<String, String> firstConf;
  private final OwnerDefaults owners;

  /**
   * Takes Graft's keys in the first call, if that was for the backend and so holds no session's.
   */
  SparkHost(ClassLoader gluten, String backend, Map<String, String> firstConf) {
    this.gluten = gluten;
    this.backend = backend;
    this.firstConf = firstConf;
    this.owners = new OwnerDefaults(gluten);
  }

  List<Entry> startUpEntries() throws IOException {
    SparkEnv running = SparkEnv.get();
    Map<String, String> startUp =
        SparkSettings.owned(running == null ? new SparkConf() : running.conf());
    if (running == null) {
      startUp.putAll(firstConf);
    }
    return SparkSettings.atStartUp(startUp);
  }

  @Override
  public List<Declared> declarations() {
    // Spark puts the application's jars in the context loader, which may not be Gluten's.
    List<ClassLoader> loaders = new ArrayList<>();
    loaders.add(gluten);
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    if (context != null && context != gluten) {
      loaders.add(context);
    }
    try {
      return Discovery.find(startUpEntries(), loaders, backend, Log::warnOnce);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public int surroundings() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    // ADD JAR grows Spark's loader in place.
    int jars = context instanceof URLClassLoader ? ((URLClassLoader) context).getURLs().length : 0;
    return 31 * (31 * System.identityHashCode(context) + System.identityHashCode(SparkEnv.get()))
        + jars;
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
    try {
      return UserGroupInformation.getCurrentUser().getUserName();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String hadoopTokens() {
    try {
      StringJoiner tokens = new StringJoiner("\0");
      for (Token<?> token : UserGroupInformation.getCurrentUser().getTokens()) {
        tokens.add(token.encodeToUrlString());
      }
      return tokens.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void infoOnce(String message) {
    Log.infoOnce(message);
  }

  @Override
  public void warnOnce(String message) {
    Log.warnOnce(message);
  }
}
