package dev.graft.agent.spark.gluten;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import scala.Tuple2;
import scala.runtime.BoxedUnit;

class ExecutorConsistencyEndpointTest {
  @Test
  void noFaultReachesSparksMessageLoop() {
    Map<String, Integer> failing =
        new AbstractMap<>() {
          @Override
          public Set<Map.Entry<String, Integer>> entrySet() {
            throw new NoSuchMethodError("injected");
          }
        };
    for (Object report : List.of(new Tuple2<>(1, 2), new Tuple2<>("executor", failing))) {
      assertThat(new ExecutorConsistencyEndpoint(null, Map.of()).receive().apply(report))
          .isEqualTo(BoxedUnit.UNIT);
    }
  }
}
