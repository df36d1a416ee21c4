package dev.graft.estimator;

import static java.util.Objects.requireNonNull;

import dev.graft.api.CostEstimator;
import dev.graft.api.Estimate;
import dev.graft.api.Operator;
import dev.graft.cost.CostModel;
import dev.graft.decision.DecisionKeys;
import dev.graft.log.Log;
import dev.graft.settings.Settings;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;

/** Runs the built-in model, or the user's class in its place. */
public final class Estimators {
  /** One instance for each class, kept with the class so that its loader can be collected. */
  private static final ClassValue<Optional<CostEstimator>> INSTANCES =
      new ClassValue<Optional<CostEstimator>>() {
        @Override
        protected Optional<CostEstimator> computeValue(Class<?> type) {
          return create(type);
        }
      };

  private Estimators() {}

  /** Returns nothing, after a warning, if the user's estimator fails. */
  public static Optional<Estimate> estimate(Operator plan, Settings settings) {
    Optional<String> name = settings.find(DecisionKeys.ESTIMATOR);
    if (!name.isPresent()) {
      return Optional.of(new CostModel(settings).estimate(plan));
    }
    try {
      // Spark puts the application's jars in the context loader.
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      return INSTANCES
          .get(Class.forName(name.get(), false, loader))
          .map(estimator -> requireNonNull(estimator.estimate(plan), "it returned null"));
    } catch (Throwable fault) {
      report(name.get(), fault);
      return Optional.empty();
    }
  }

  private static Optional<CostEstimator> create(Class<?> type) {
    try {
      if (!CostEstimator.class.isAssignableFrom(type)) {
        throw new ClassCastException("it does not implement the agent's CostEstimator");
      }
      return Optional.of((CostEstimator) type.getConstructor().newInstance());
    } catch (InvocationTargetException e) {
      report(type.getName(), requireNonNull(e.getCause()));
    } catch (Throwable fault) {
      report(type.getName(), fault);
    }
    return Optional.empty();
  }

  private static void report(String name, Throwable fault) {
    Log.fault("graft's estimator " + name + " failed, so the query runs as set up", fault);
  }
}
