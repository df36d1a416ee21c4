package dev.graft.agent.estimator;

import dev.graft.agent.support.GraftException;
import dev.graft.api.CostEstimator;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An estimator among the application's classes. */
final class ClassEstimator implements EstimatorFactory {
  /** One instance for each class, kept with the class so that its loader can be collected. */
  private final ClassValue<AtomicReference<@Nullable CostEstimator>> instances =
      new ClassValue<AtomicReference<@Nullable CostEstimator>>() {
        @Override
        protected AtomicReference<@Nullable CostEstimator> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private final String name;

  ClassEstimator(String name) {
    this.name = name;
  }

  @Override
  public CostEstimator open(Duration deadline) throws ReflectiveOperationException {
    // Spark puts the application's jars in the context loader.
    Class<?> type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    if (!CostEstimator.class.isAssignableFrom(type)) {
      throw new GraftException("it does not implement the agent's CostEstimator");
    }
    AtomicReference<@Nullable CostEstimator> slot = instances.get(type);
    synchronized (slot) {
      CostEstimator instance = slot.get();
      if (instance == null) {
        instance = (CostEstimator) type.getConstructor().newInstance();
        slot.set(instance);
      }
      return instance;
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
