package dev.graft.agent.spark.gluten;

import dev.graft.agent.spark.ScalaReflection;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import scala.Tuple2;
import scala.collection.Iterable;
import scala.collection.immutable.Map$;
import scala.runtime.BoxedUnit;

/** Maps of strings, in the few calls that Scala 2.12 and 2.13 have in common. */
final class ScalaMaps {
  static final Object EMPTY = Map$.MODULE$.empty();

  /** By name, because its return type differs between the two. */
  private static final Method UPDATED =
      ScalaReflection.method(scala.collection.immutable.Map.class, "updated", 2).get();

  private ScalaMaps() {}

  static Map<String, String> copy(Object map, Predicate<String> wanted) {
    Iterable<?> pairs = (Iterable<?>) map;
    Map<String, String> copy = new HashMap<>(64);
    // Faster than its iterator.
    pairs.foreach(
        element -> {
          Tuple2<?, ?> pair = (Tuple2<?, ?>) element;
          if (wanted.test((String) pair._1())) {
            copy.put((String) pair._1(), (String) pair._2());
          }
          return BoxedUnit.UNIT;
        });
    return copy;
  }

  static Object immutable(Map<String, String> settings) {
    Object map = EMPTY;
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      map = ScalaReflection.invoke(UPDATED, map, setting.getKey(), setting.getValue());
    }
    return map;
  }
}
