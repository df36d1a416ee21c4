package dev.graft.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * An immutable description of one physical operator and everything below it. It holds no table
 * name, path or literal. Its numbers are estimates, and always finite. Operators compare by
 * identity, because equal operators in one plan are still two pieces of work.
 */
public final class Operator {
  private final String name;
  private final OperatorKind kind;
  private final Engine engine;
  private final double rows;
  private final double tasks;
  private final double partitions;
  private final double files;
  private final double skippableRows;
  private final boolean sizeUnknown;
  private final boolean measured;
  private final List<Column> columns;
  private final List<Expression> expressions;
  private final List<Operator> inputs;
  private final List<Operator> subqueries;

  private Operator(Builder builder) {
    name = builder.name;
    kind = builder.kind;
    engine = builder.engine;
    rows = Values.amount("rows", builder.rows);
    tasks = Values.amount("tasks", builder.tasks);
    partitions = Math.max(tasks, Values.amount("partitions", builder.partitions));
    files = Values.amount("files", builder.files);
    skippableRows = Values.amount("skippableRows", builder.skippableRows);
    sizeUnknown = builder.sizeUnknown;
    measured = builder.measured;
    columns = Values.copy(builder.columns);
    expressions = Values.copy(builder.expressions);
    inputs = Values.copy(builder.inputs);
    subqueries = Values.copy(builder.subqueries);
  }

  /** Starts an operator that has one task and no rows, columns, expressions or inputs. */
  public static Builder builder(String name, OperatorKind kind, Engine engine) {
    return new Builder(name, kind, engine);
  }

  /** The operator's name in Spark's plan, such as {@code CometHashAggregate}. */
  public String name() {
    return name;
  }

  /** What it does. */
  public OperatorKind kind() {
    return kind;
  }

  /** What runs it if the query stays with Comet. */
  public Engine engine() {
    return engine;
  }

  /** The rows that it puts out. */
  public double rows() {
    return rows;
  }

  /** The bytes that it puts out, uncompressed. */
  public double bytes() {
    double width = 0;
    for (Column column : columns) {
      width += column.bytes();
    }
    return rows * width;
  }

  /** The tasks that produce its output; for an exchange, those that read it. */
  public double tasks() {
    return tasks;
  }

  /** Its output partitions: more than its tasks where AQE merges a shuffle's. */
  public double partitions() {
    return partitions;
  }

  /** The files that it opens, if it is a scan and they are known. */
  public double files() {
    return files;
  }

  /**
   * The rows, beyond {@link #rows}, that a scan need not read because the statistics of a struct's
   * field rule them out. Spark skips them, and some Comets do not.
   */
  public double skippableRows() {
    return skippableRows;
  }

  /** Whether it is a source of which nothing is known, so that its rows are only the default. */
  public boolean isSizeUnknown() {
    return sizeUnknown;
  }

  /** Whether its rows were measured in an earlier run of the query, and scaled to today's input. */
  public boolean isMeasured() {
    return measured;
  }

  /** The columns that it puts out. */
  public List<Column> columns() {
    return columns;
  }

  /** What it evaluates for each row. */
  public List<Expression> expressions() {
    return expressions;
  }

  /** The operators that it reads. */
  public List<Operator> inputs() {
    return inputs;
  }

  /** The subqueries that run for it. One that several operators share is listed once. */
  public List<Operator> subqueries() {
    return subqueries;
  }

  /** This operator and all below it, subqueries included, each before its inputs. */
  public List<Operator> flatten() {
    List<Operator> all = new ArrayList<>();
    addTo(all);
    return Collections.unmodifiableList(all);
  }

  private void addTo(List<Operator> all) {
    all.add(this);
    subqueries.forEach(subquery -> subquery.addTo(all));
    inputs.forEach(input -> input.addTo(all));
  }

  @Override
  public String toString() {
    return name;
  }

  /** Collects the values of an {@link Operator}, under the same names. */
  public static final class Builder {
    private final String name;
    private final OperatorKind kind;
    private final Engine engine;
    private double rows;
    private double tasks = 1;
    private double partitions;
    private double files;
    private double skippableRows;
    private boolean sizeUnknown;
    private boolean measured;
    private List<Column> columns = Collections.emptyList();
    private List<Expression> expressions = Collections.emptyList();
    private List<Operator> inputs = Collections.emptyList();
    private List<Operator> subqueries = Collections.emptyList();

    private Builder(String name, OperatorKind kind, Engine engine) {
      this.name = name;
      this.kind = kind;
      this.engine = engine;
    }

    public Builder rows(double rows) {
      this.rows = rows;
      return this;
    }

    public Builder tasks(double tasks) {
      this.tasks = tasks;
      return this;
    }

    public Builder partitions(double partitions) {
      this.partitions = partitions;
      return this;
    }

    public Builder files(double files) {
      this.files = files;
      return this;
    }

    public Builder skippableRows(double rows) {
      this.skippableRows = rows;
      return this;
    }

    public Builder sizeUnknown(boolean sizeUnknown) {
      this.sizeUnknown = sizeUnknown;
      return this;
    }

    public Builder measured(boolean measured) {
      this.measured = measured;
      return this;
    }

    public Builder columns(List<Column> columns) {
      this.columns = columns;
      return this;
    }

    public Builder expressions(List<Expression> expressions) {
      this.expressions = expressions;
      return this;
    }

    public Builder inputs(List<Operator> inputs) {
      this.inputs = inputs;
      return this;
    }

    public Builder subqueries(List<Operator> subqueries) {
      this.subqueries = subqueries;
      return this;
    }

    /**
     * Returns the operator.
     *
     * @throws IllegalArgumentException if a number is negative, infinite or NaN
     */
    public Operator build() {
      return new Operator(this);
    }
  }
}
