package dev.graft.agent.spark.gluten;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.sql.internal.SQLConf$;

/** The keys that Spark refuses to {@code SET}. {@code SQLConf} has a method only to add one. */
final class StaticConfKeys {
  private StaticConfKeys() {}

  /** Replaces the set under its lock, as {@code registerStaticConfigKey} does. */
  static void remove(String key) throws ReflectiveOperationException {
    Field keys = field("staticConfKeys");
    synchronized (field("staticConfKeysUpdateLock").get(SQLConf$.MODULE$)) {
      Set<Object> rest = new HashSet<>((Set<?>) keys.get(SQLConf$.MODULE$));
      rest.remove(key);
      keys.set(SQLConf$.MODULE$, rest);
    }
  }

  private static Field field(String name) throws NoSuchFieldException {
    Field field = SQLConf$.class.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
