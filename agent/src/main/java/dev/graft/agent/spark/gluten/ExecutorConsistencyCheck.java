package dev.graft.agent.spark.gluten;

import dev.graft.agent.support.Log;
import dev.graft.gluten.NativeConfResolver;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.util.RpcUtils;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Tells the driver of an executor that would deliver other settings than it does. An executor
 * reports when its Gluten starts, which is before its first task. The report goes over Spark's own
 * connection, and holds no type of Graft's, so neither side needs the other to have the jar.
 */
final class ExecutorConsistencyCheck {
  /** Executors of every release look the driver up by this name. */
  private static final String ENDPOINT = "graft-roll-call";

  static final String DRIVER = "driver";

  private final Log log;

  private volatile WeakReference<@Nullable SparkEnv> registeredIn = new WeakReference<>(null);
  private volatile @Nullable ExecutorConsistencyEndpoint current;

  /** Gluten starts its backend once in a JVM, so a later context brings no delivery of its own. */
  private volatile @Nullable Map<String, Integer> lastSignature;

  ExecutorConsistencyCheck(Log log) {
    this.log = log;
  }

  /** Called after each delivery. It acts once in a {@code SparkContext}. */
  void afterDelivery(NativeConfResolver resolver) {
    SparkEnv running = SparkEnv.get();
    if (isDue(running)) {
      register(running, resolver.signature());
    }
  }

  private boolean isDue(@Nullable SparkEnv running) {
    return running != null && !running.equals(registeredIn.get());
  }

  private synchronized void register(SparkEnv running, Map<String, Integer> signature) {
    if (!isDue(running)) {
      return;
    }
    registeredIn = new WeakReference<>(running);
    lastSignature = signature;
    try {
      if (running.executorId().equals(DRIVER)) {
        ExecutorConsistencyEndpoint endpoint =
            new ExecutorConsistencyEndpoint(running.rpcEnv(), signature, log);
        running.rpcEnv().setupEndpoint(ENDPOINT, endpoint);
        current = endpoint;
      } else {
        RpcUtils.makeDriverRef(ENDPOINT, running.conf(), running.rpcEnv())
            .send(new Tuple2<>(running.executorId(), new TreeMap<>(signature)));
      }
    } catch (Exception | LinkageError thrown) {
      log.exception(
          "graft cannot compare its declarations with the driver's, which may lack the agent",
          thrown);
    }
  }

  void onSparkEvent(Object event) {
    Map<String, Integer> signature = lastSignature;
    SparkEnv running = SparkEnv.get();
    if (signature != null && isDue(running)) {
      register(running, signature);
    }
    ExecutorConsistencyEndpoint endpoint = current;
    if (event instanceof SparkListenerApplicationEnd) {
      current = null;
    } else if (endpoint != null && event instanceof SparkListenerTaskEnd) {
      endpoint.taskEnded((SparkListenerTaskEnd) event);
    }
  }
}
