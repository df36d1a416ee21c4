package dev.graft.agent.spark.sink;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.graft.agent.spark.ScalaReflection;
import dev.graft.agent.spark.SparkMethod;
import dev.graft.agent.spark.plan.OptimizedPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.internal.SessionState;
import scala.Option;

/**
 * Tells whether a write may destroy what its own query reads, before it commits. Such a job works
 * only once, and only if a shuffle has read the input first.
 */
public final class OwnInput {
  /** By name, because some are in only one Spark. A reference's rows come from within the plan. */
  private static final List<String> LEAVES_WITHOUT_INPUT =
      Arrays.asList(
          "Range",
          "LocalRelation",
          "OneRowRelation",
          "EmptyRelation",
          "CommandResult",
          "CTERelationRef",
          "UnionLoopRef");

  private final SessionState session;

  private OwnInput(SessionState session) {
    this.session = session;
  }

  /** Takes an optimized plan. It may ask the metastore for a table's partitions. */
  public static boolean mayBeOverwritten(LogicalPlan plan, SessionState session) {
    OptimizedPlan whole = new OptimizedPlan(plan);
    List<LogicalPlan> writes =
        whole.operators.stream().filter(Command.class::isInstance).collect(toList());
    OwnInput own = new OwnInput(session);
    return writes.stream().anyMatch(write -> own.mayOverwrite(write, writes.size() > 1, whole));
  }

  /** Whether it deletes its target's files before its last stage runs. */
  public static boolean deletesFirst(LogicalPlan write) {
    return write instanceof InsertIntoHadoopFsRelationCommand
        && ((InsertIntoHadoopFsRelationCommand) write).mode() == SaveMode.Overwrite
        && !((InsertIntoHadoopFsRelationCommand) write).dynamicPartitionOverwrite();
  }

  private boolean mayOverwrite(LogicalPlan write, boolean isOneOfMany, OptimizedPlan query) {
    if (write instanceof InsertIntoHadoopFsRelationCommand) {
      InsertIntoHadoopFsRelationCommand files = (InsertIntoHadoopFsRelationCommand) write;
      // A dynamic overwrite deletes as it commits, which may be before the next write reads.
      if (files.mode() != SaveMode.Overwrite
          || (files.dynamicPartitionOverwrite() && !isOneOfMany)) {
        return false;
      }
      return inputsOf(query)
          .map(inputs -> new PathSet(inputs, session::newHadoopConf).overlaps(deletedBy(files)))
          .orElse(true);
    }
    if (write instanceof V2WriteCommand) {
      boolean isAtomic =
          ScalaReflection.find(write, "write")
              .flatMap(built -> ScalaReflection.optional((Option<?>) built))
              .filter(Sinks::isAtomic)
              .isPresent();
      // Nothing tells what another sink stands for. But its append changes no file that exists.
      return !isAtomic
          && inputsOf(query)
              .map(inputs -> !inputs.isEmpty() && !(write instanceof AppendData))
              .orElse(true);
    }
    // Hive's writers stage their files, and every other command runs a query of its own.
    return false;
  }

  private List<Path> deletedBy(InsertIntoHadoopFsRelationCommand write) {
    List<Path> paths = new ArrayList<>(singletonList(write.outputPath()));
    ScalaReflection.optional(write.catalogTable())
        .filter(CatalogTable::tracksPartitionsInCatalog)
        .ifPresent(
            table -> paths.addAll(locationsOf(table, Option.apply(write.staticPartitions()))));
    return paths;
  }

  /** The directories and files that it reads. It is empty if an input's lineage is hidden. */
  private Optional<List<Path>> inputsOf(OptimizedPlan query) {
    List<Path> paths = new ArrayList<>();
    for (LogicalPlan source : query.sources()) {
      Optional<List<Path>> own = inputsOfLeaf(source);
      if (!own.isPresent()) {
        return own;
      }
      paths.addAll(own.get());
    }
    return Optional.of(paths);
  }

  private Optional<List<Path>> inputsOfLeaf(LogicalPlan leaf) {
    if (LEAVES_WITHOUT_INPUT.contains(ScalaReflection.className(leaf))
        || (leaf instanceof LogicalRDD && ((LogicalRDD) leaf).rdd().isCheckpointed())) {
      return Optional.of(emptyList());
    }
    if (leaf instanceof InMemoryRelation) {
      // A cache may not be filled yet, or may lose its blocks. Only Spark 4 tells what it reads.
      return ScalaReflection.find(((InMemoryRelation) leaf).cacheBuilder(), "logicalPlan")
          .flatMap(cached -> inputsOf(new OptimizedPlan((LogicalPlan) cached)));
    }
    if (leaf instanceof HiveTableRelation) {
      return Optional.of(locationsOf(((HiveTableRelation) leaf).tableMeta(), Option.empty()));
    }
    if (leaf instanceof LogicalRelation
        && ((LogicalRelation) leaf).relation() instanceof HadoopFsRelation) {
      return Optional.of(
          rootsOf(((HadoopFsRelation) ((LogicalRelation) leaf).relation()).location()));
    }
    if (leaf instanceof DataSourceV2ScanRelation) {
      return inputsOfLeaf(((DataSourceV2ScanRelation) leaf).relation());
    }
    return leaf instanceof DataSourceV2Relation
        ? inputsOfTable(((DataSourceV2Relation) leaf).table())
        : Optional.empty();
  }

  private Optional<List<Path>> inputsOfTable(Table table) {
    if (table instanceof FileTable) {
      return Optional.of(rootsOf(((FileTable) table).fileIndex()));
    }
    return Optional.ofNullable(table.properties().get(TableCatalog.PROP_LOCATION))
        .filter(any -> Sinks.isAtomic(table))
        .map(location -> singletonList(new Path(location)));
  }

  private List<Path> rootsOf(FileIndex index) {
    return index instanceof CatalogFileIndex
        ? locationsOf(((CatalogFileIndex) index).table(), Option.empty())
        : SparkMethod.ROOT_PATHS.list(index, Path.class);
  }

  /** A partition may lie outside its table's directory. */
  private List<Path> locationsOf(CatalogTable table, Option<?> partitionSpec) {
    List<Path> paths = new ArrayList<>();
    ScalaReflection.optional(table.storage().locationUri()).map(Path::new).ifPresent(paths::add);
    if (table.partitionSchema().length() > 0) {
      ScalaReflection.list(
              ScalaReflection.call(
                  session.catalog(), "listPartitions", table.identifier(), partitionSpec),
              CatalogTablePartition.class)
          .forEach(partition -> paths.add(new Path(partition.location())));
    }
    return paths;
  }
}
