package dev.graft.agent.spark.history;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.engine.history.HistoryLabels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Hashes an optimized plan, leaving out what changes from run to run. A column counts by where it
 * comes from, because Spark numbers columns afresh and names them after their literals.
 */
final class PlanHasher {
  final Set<String> tables = new TreeSet<>();
  final long hash;

  private final Map<ExprId, Long> columns = new HashMap<>();

  PlanHasher(LogicalPlan plan, String versions) {
    hash = mix(plan(plan), versions);
  }

  private long plan(LogicalPlan node) {
    long own = mix(0, ScalaReflection.className(node));
    List<LogicalPlan> inputs = SparkMethod.CHILDREN.list(node, LogicalPlan.class);
    if (inputs.isEmpty()) {
      return leaf(node, own);
    }
    for (LogicalPlan input : inputs) {
      own = mix(own, plan(input));
    }
    own = mix(own, detailsOf(node));
    // A sum, because the optimizer takes some lists from sets that are ordered by ids.
    long expressions = 0;
    for (Expression each : SparkMethod.EXPRESSIONS.list(node, Expression.class)) {
      expressions += expression(each);
    }
    return mix(own, expressions);
  }

  /** What tells operators of one class apart, beside their expressions. */
  private static String detailsOf(LogicalPlan node) {
    if (node instanceof Join) {
      return ScalaReflection.className(((Join) node).joinType()) + ((Join) node).hint();
    }
    if (node instanceof V2WriteCommand) {
      return HistoryLabels.table(((V2WriteCommand) node).table().name());
    }
    if (node instanceof InsertIntoHadoopFsRelationCommand) {
      // Not the path, which is often new for each run.
      InsertIntoHadoopFsRelationCommand write = (InsertIntoHadoopFsRelationCommand) node;
      return ScalaReflection.className(write.fileFormat())
          + ScalaReflection.optional(write.catalogTable())
              .map(table -> HistoryLabels.table(table.qualifiedName()));
    }
    // A typed operator's function. The JVM numbers the class of a lambda afresh.
    return ScalaReflection.find(node, "func")
        .map(function -> function.getClass().getName().replaceFirst("\\$\\$Lambda.*", ""))
        .orElse("");
  }

  private long leaf(LogicalPlan leaf, long kind) {
    Set<String> names = tablesOf(leaf);
    tables.addAll(names);
    long source = mix(kind, names.toString());
    if (leaf instanceof InMemoryRelation) {
      Optional<Object> cached =
          ScalaReflection.find(((InMemoryRelation) leaf).cacheBuilder(), "logicalPlan");
      source = cached.isPresent() ? mix(source, plan((LogicalPlan) cached.get())) : source;
    }
    boolean computed = leaf instanceof LocalRelation || leaf instanceof InMemoryRelation;
    int position = 0;
    for (Attribute column : SparkMethod.OUTPUT.list(leaf, Attribute.class)) {
      columns.put(column.exprId(), computed ? mix(source, position++) : mix(source, column.name()));
    }
    return source;
  }

  private long expression(Expression node) {
    if (node instanceof Attribute) {
      return columns.getOrDefault(((Attribute) node).exprId(), 1L);
    }
    List<Expression> arguments = SparkMethod.CHILDREN.list(node, Expression.class);
    if (node instanceof Alias) {
      long value = expression(arguments.get(0));
      columns.put(((Alias) node).exprId(), value);
      return value;
    }
    if (node instanceof And) {
      return expression(arguments.get(0)) + expression(arguments.get(1));
    }
    // The optimizer infers these, from some comparisons and not from others.
    if (node instanceof IsNotNull) {
      return 0;
    }
    // It picks one of these three by the number of values.
    if ((node instanceof In || node instanceof InSet || node instanceof EqualTo)
        && arguments.stream().skip(1).allMatch(Literal.class::isInstance)) {
      return mix(expression(arguments.get(0)), "In");
    }
    long own = mix(0, ScalaReflection.className(node));
    if (node instanceof SubqueryExpression) {
      own = mix(own, plan(((SubqueryExpression) node).plan()));
    } else if (node instanceof UserDefinedExpression) {
      own = mix(own, ((UserDefinedExpression) node).name());
    }
    for (Expression argument : arguments) {
      own = mix(own, expression(argument));
    }
    return own;
  }

  private static Set<String> tablesOf(LogicalPlan leaf) {
    Set<String> names = new TreeSet<>();
    if (leaf instanceof HiveTableRelation) {
      names.add(HistoryLabels.table(((HiveTableRelation) leaf).tableMeta().qualifiedName()));
    } else if (leaf instanceof DataSourceV2ScanRelation) {
      // A table of files is named after its format and all of its paths.
      String name = ((DataSourceV2ScanRelation) leaf).relation().table().name();
      for (String path : name.replaceFirst("^\\w+ ", "").split(",(?=[\\w+.-]+:/|/)", -1)) {
        names.add(HistoryLabels.table(path));
      }
    } else if (leaf instanceof LogicalRelation) {
      LogicalRelation relation = (LogicalRelation) leaf;
      Optional<CatalogTable> table = ScalaReflection.optional(relation.catalogTable());
      if (table.isPresent()) {
        names.add(HistoryLabels.table(table.get().qualifiedName()));
      } else if (relation.relation() instanceof HadoopFsRelation) {
        rootsOf(((HadoopFsRelation) relation.relation()).location())
            .forEach(path -> names.add(HistoryLabels.table(path.toString())));
      } else if (relation.relation() instanceof JDBCRelation) {
        String name = ((JDBCRelation) relation.relation()).jdbcOptions().tableOrQuery();
        names.add(name.matches("[\\w.]+") ? HistoryLabels.table(name) : "JDBC query");
      }
    }
    return names;
  }

  /** Files that are read together count by their directory, because their names may be random. */
  private static Stream<Path> rootsOf(FileIndex index) {
    List<Path> roots = SparkMethod.ROOT_PATHS.list(index, Path.class);
    Optional<Object> files =
        roots.size() > 1 ? ScalaReflection.find(index, "leafFiles") : Optional.empty();
    return roots.stream()
        .map(
            root ->
                files.isPresent() && (Boolean) ScalaReflection.call(files.get(), "contains", root)
                    ? root.getParent()
                    : root)
        .distinct();
  }

  private static long mix(long hash, String text) {
    return XXH64.hashUTF8String(UTF8String.fromString(text), hash);
  }

  private static long mix(long hash, long value) {
    return XXH64.hashLong(value, hash);
  }
}
