package dev.graft.agent.spark.gluten;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import dev.graft.agent.support.Log;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import scala.Tuple2;
import scala.runtime.BoxedUnit;

class ExecutorConsistencyEndpointTest {
  @Test
  void noExceptionReachesSparksMessageLoop() {
    Map<String, Integer> failing =
        mock(
            call -> {
              throw new NoSuchMethodError("injected");
            });
    for (Object report : List.of(new Tuple2<>(1, 2), new Tuple2<>("executor", failing))) {
      assertThat(new ExecutorConsistencyEndpoint(null, Map.of(), new Log()).receive().apply(report))
          .isEqualTo(BoxedUnit.UNIT);
    }
  }
}
