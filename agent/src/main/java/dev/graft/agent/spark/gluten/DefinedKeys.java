package dev.graft.agent.spark.gluten;

import dev.graft.agent.spark.ScalaReflection;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.internal.config.ConfigEntry$;

/** Lists the keys that the running Gluten, Spark and Hadoop define. */
final class DefinedKeys {
  /** An entry exists once the object that declares it is initialised. */
  private static final String[] SPARK_CONFS = {
    "package", "Deploy", "History", "Kryo", "Network", "Python", "R", "Status", "Streaming", "UI"
  };

  private DefinedKeys() {}

  /** Gives each key the name of its owner. Gluten's conf objects must be initialised. */
  static Map<String, String> owners(ClassLoader gluten) {
    Map<String, String> owners = new HashMap<>();
    new Configuration().forEach(entry -> owners.put("spark.hadoop." + entry.getKey(), "Hadoop"));
    // Spark reads these without an entry.
    Stream.of("spark.app.name", "spark.local.dir", "spark.master")
        .forEach(key -> owners.put(key, "Spark"));
    for (String name : SPARK_CONFS) {
      ScalaReflection.object("org.apache.spark.internal.config." + name + "$", gluten);
    }
    ScalaReflection.object("org.apache.spark.sql.internal.StaticSQLConf$", gluten);
    addEntries(ConfigEntry$.MODULE$, owners);
    // Only 1.4.0 and 1.5.0 keep their entries from Spark.
    ScalaReflection.object("org.apache.gluten.config.ConfigEntry$", gluten)
        .ifPresent(table -> addEntries(table, owners));
    return owners;
  }

  private static void addEntries(Object table, Map<String, String> owners) {
    Map<?, ?> entries;
    try {
      Field field = table.getClass().getDeclaredField("knownConfigs");
      field.setAccessible(true);
      entries = (Map<?, ?>) field.get(table);
    } catch (ReflectiveOperationException e) {
      return;
    }
    for (Object each : entries.keySet()) {
      String key = (String) each;
      owners.put(key, key.startsWith("spark.gluten.") ? "Gluten" : "Spark");
    }
  }
}
