package dev.graft.engine.cost;

import static java.lang.Math.exp;
import static java.lang.Math.log;

import dev.graft.api.Cost;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/**
 * The coefficients with which the model itself best predicts the samples. The unknowns are
 * logarithms, so coefficients stay positive and errors are relative. Each is drawn gently to a
 * first guess, which decides it wherever the probes cannot.
 */
public final class CoefficientFit {
  /** A decision needs the ratio; the times only weigh one kind of work against another. */
  private static final double RATIO_PULL = 1.5;

  private static final double TIME_PULL = 0.5;
  private static final double GUESS_PULL = 0.15;
  private static final double STEP = 1e-5;

  private final List<CalibrationSample> samples;
  private final List<String> keys;
  private final double[] guesses;
  private final double[] fitted;

  public CoefficientFit(List<CalibrationSample> samples) {
    this.samples = samples;
    Map<String, Double> guessed = guess(samples);
    keys = new ArrayList<>(guessed.keySet());
    guesses = guessed.values().stream().mapToDouble(Math::log).toArray();
    fitted =
        new LevenbergMarquardtOptimizer()
            .withCostRelativeTolerance(1e-5)
            .optimize(
                new LeastSquaresBuilder()
                    .start(guesses)
                    .model(this::residuals, this::slopes)
                    .target(new double[residuals(guesses).length])
                    .maxEvaluations(10_000)
                    .maxIterations(1000)
                    .build())
            .getPoint()
            .toArray();
  }

  /** Every key of a profile. The model cannot tell apart costs that are closer than its error. */
  public Map<String, Double> coefficients() {
    Map<String, Double> coefficients = coefficients(fitted);
    coefficients.put(CostKeys.UNCERTAINTY.key(), error());
    return coefficients;
  }

  /** The median of the factor by which a probe's speed-up is missed, less one. */
  public double error() {
    double[] misses =
        samples.stream()
            .mapToDouble(each -> Math.abs(miss(predict(each), each.measured())))
            .toArray();
    return exp(new Median().evaluate(misses)) - 1;
  }

  public Cost predict(CalibrationSample sample) {
    return model(coefficients(fitted)).total(sample.plan());
  }

  private double[] residuals(double[] unknowns) {
    CostCalculator model = model(coefficients(unknowns));
    double[] residuals = new double[3 * samples.size() + unknowns.length];
    int next = 0;
    for (CalibrationSample sample : samples) {
      Cost predicted = model.total(sample.plan());
      residuals[next++] = RATIO_PULL * miss(predicted, sample.measured());
      residuals[next++] = TIME_PULL * log(predicted.spark() / sample.measured().spark());
      residuals[next++] = TIME_PULL * log(predicted.comet() / sample.measured().comet());
    }
    for (int index = 0; index < unknowns.length; index++) {
      residuals[next++] = GUESS_PULL * (unknowns[index] - guesses[index]);
    }
    return residuals;
  }

  private double[][] slopes(double[] unknowns) {
    double[] here = residuals(unknowns);
    double[][] slopes = new double[here.length][unknowns.length];
    for (int column = 0; column < unknowns.length; column++) {
      double[] moved = unknowns.clone();
      moved[column] += STEP;
      double[] there = residuals(moved);
      for (int row = 0; row < here.length; row++) {
        slopes[row][column] = (there[row] - here[row]) / STEP;
      }
    }
    return slopes;
  }

  private Map<String, Double> coefficients(double[] unknowns) {
    Map<String, Double> coefficients = new LinkedHashMap<>();
    IntStream.range(0, keys.size())
        .forEach(index -> coefficients.put(keys.get(index), exp(unknowns[index])));
    return coefficients;
  }

  private static double miss(Cost predicted, Cost measured) {
    return log(predicted.spark() / predicted.comet()) - log(measured.spark() / measured.comet());
  }

  /** The engines are alike, and each kind of work is a third of the probes that do most of it. */
  private static Map<String, Double> guess(List<CalibrationSample> samples) {
    Map<String, Double> guesses = new LinkedHashMap<>();
    double quickest = samples.stream().mapToDouble(each -> each.measured().spark()).min().orElse(1);
    guesses.put(CostKeys.QUERY.key(), quickest / 2);
    guesses.put(CostKeys.TRANSITION.key(), 5.0);
    for (Work work : Work.values()) {
      CostCalculator counter = counterOf(work);
      ToDoubleFunction<CalibrationSample> timePerUnit =
          each -> each.measured().spark() / counter.total(each.plan()).comet();
      double[] least =
          samples.stream()
              .mapToDouble(timePerUnit)
              .filter(Double::isFinite)
              .sorted()
              .limit(3)
              .toArray();
      guesses.put(work.weight.key(), least.length == 0 ? 10 : new Median().evaluate(least) / 3);
      guesses.put(work.speedup.key(), 1.0);
    }
    Map<String, Double> expressions = new TreeMap<>();
    for (CalibrationSample sample : samples) {
      CostCalculator.costlyExpressions(sample.plan())
          .forEach(name -> expressions.put(CostKeys.EXPRESSION_COST.member(name).key(), 1.0));
    }
    guesses.putAll(expressions);
    return guesses;
  }

  /** A model whose Comet cost is the count of one kind of work. */
  private static CostCalculator counterOf(Work counted) {
    Map<String, Double> coefficients = new LinkedHashMap<>();
    coefficients.put(CostKeys.QUERY.key(), 0.0);
    coefficients.put(CostKeys.TRANSITION.key(), 0.0);
    for (Work work : Work.values()) {
      coefficients.put(work.weight.key(), work == counted ? 1.0 : 0.0);
      coefficients.put(work.speedup.key(), 1.0);
    }
    return model(coefficients);
  }

  /** The model that has these coefficients, by their keys. */
  public static CostCalculator model(Map<String, Double> coefficients) {
    return new CostCalculator(
        coefficient -> Optional.ofNullable(coefficients.get(coefficient.key())));
  }
}
