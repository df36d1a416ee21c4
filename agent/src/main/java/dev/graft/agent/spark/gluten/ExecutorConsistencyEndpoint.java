package dev.graft.agent.spark.gluten;

import dev.graft.agent.support.Log;
import dev.graft.gluten.ConfDiff;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import scala.PartialFunction;
import scala.Tuple2;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * The driver's side of the {@link ExecutorConsistencyCheck}. It warns of executors that differ, or
 * stay silent.
 */
final class ExecutorConsistencyEndpoint implements RpcEndpoint {
  private final RpcEnv rpc;
  private final Log log;
  private final Map<String, Integer> signature;
  private final Set<String> heardOf = ConcurrentHashMap.newKeySet();

  ExecutorConsistencyEndpoint(RpcEnv rpc, Map<String, Integer> signature, Log log) {
    this.log = log;
    this.rpc = rpc;
    this.signature = signature;
    heardOf.add(ExecutorConsistencyCheck.DRIVER);
  }

  @Override
  public RpcEnv rpcEnv() {
    return rpc;
  }

  @Override
  public PartialFunction<Object, BoxedUnit> receive() {
    return new AbstractPartialFunction<Object, BoxedUnit>() {
      @Override
      public boolean isDefinedAt(Object message) {
        return message instanceof Tuple2;
      }

      @Override
      public BoxedUnit apply(Object message) {
        try {
          Tuple2<?, ?> report = (Tuple2<?, ?>) message;
          compare((String) report._1(), (Map<?, ?>) report._2());
        } catch (Throwable thrown) {
          log.exception("graft could not read an executor's declarations", thrown);
        }
        return BoxedUnit.UNIT;
      }
    };
  }

  private void compare(String executor, Map<?, ?> theirs) {
    heardOf.add(executor);
    Set<String> keys = ConfDiff.between(signature, theirs);
    if (!keys.isEmpty()) {
      String difference = " has other declarations than the driver, for " + String.join(", ", keys);
      log.warnOnce(difference, "graft gluten: executor " + executor + difference);
    }
  }

  void taskEnded(SparkListenerTaskEnd task) {
    String executor = task.taskInfo().executorId();
    if (task.taskInfo().successful() && heardOf.add(executor)) {
      String consequence =
          " lacks the agent, or has it off, so its native code gets stock Gluten's settings";
      log.warnOnce(
          consequence,
          "graft gluten: executor " + executor + " on " + task.taskInfo().host() + consequence);
    }
  }
}
