package io.gbtkit.spark;

import static io.gbtkit.spark.VectorPartition.CONVERTED;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PreciseTimestampConversion;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecutionRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Chooses how a query is read. One that only picks and casts the columns of a scan that has column
 * vectors, such as a cache or a Parquet file, is read from those, as making rows of them costs far
 * more than the fit does. Any other is read by rows.
 */
final class Scan {
  private Scan() {}

  /** Returns an RDD whose partitions each have one element. */
  static JavaRDD<Partition> of(QueryExecution query) {
    SparkPlan top = unwrapped(query.executedPlan());
    SparkPlan scan = vectorSource(top instanceof ProjectExec project ? project.child() : top);
    List<Expression> fields = fields(top);
    if (scan == null || !fields.stream().allMatch(Scan::isColumnOrCast)) {
      return query
          .toRdd()
          .toJavaRDD()
          .mapPartitions(rows -> List.<Partition>of(new Partition.OfRows(rows)).iterator());
    }
    VectorPartition.Layout layout = layout(fields, scan);
    return batches(scan)
        .mapPartitions(
            batches -> List.<Partition>of(new VectorPartition(batches, layout)).iterator());
  }

  private static SparkPlan unwrapped(SparkPlan plan) {
    return switch (plan) {
      case AdaptiveSparkPlanExec adaptive -> unwrapped(adaptive.inputPlan());
      case WholeStageCodegenExec stage -> unwrapped(stage.child());
      case InputAdapter adapter -> unwrapped(adapter.child());
      default -> plan;
    };
  }

  private static List<Expression> fields(SparkPlan plan) {
    return plan instanceof ProjectExec project
        ? asJava(project.projectList()).stream().map(Expression.class::cast).toList()
        : List.copyOf(asJava(plan.output()));
  }

  /** The scan whose vectors have just this plan's rows, or null. */
  private static SparkPlan vectorSource(SparkPlan plan) {
    return switch (unwrapped(plan)) {
      case ColumnarToRowExec rows -> rows.child();
      case InMemoryTableScanExec cache when hasVectors(cache) -> cache;
      default -> null;
    };
  }

  // Spark's own test is of every cached column, but its serializer decodes only the chosen ones.
  private static boolean hasVectors(InMemoryTableScanExec cache) {
    var serializer = cache.relation().cacheBuilder().serializer();
    return cache.conf().cacheVectorizedReaderEnabled()
        && serializer.getClass() == DefaultCachedBatchSerializer.class
        && serializer.supportsColumnarOutput(cache.schema());
  }

  // Other casts, such as from text, may depend on settings that only Spark's own plan applies.
  private static boolean isColumnOrCast(Expression field) {
    return switch (stored(field)) {
      case Attribute _ -> true;
      case Cast cast ->
          isNumber(cast.dataType())
              && isNumber(cast.child().dataType())
              && isColumnOrCast(cast.child());
      default -> false;
    };
  }

  private static boolean isNumber(DataType type) {
    return type instanceof NumericType || type instanceof BooleanType;
  }

  /** The expression without the steps that only give its values another name or type. */
  private static Expression stored(Expression field) {
    return switch (field) {
      case Alias alias -> stored(alias.child());
      case PreciseTimestampConversion ticks -> stored(ticks.child());
      case Cast cast
          when cast.dataType() instanceof BinaryType
              && cast.child().dataType() instanceof StringType ->
          stored(cast.child());
      default -> field;
    };
  }

  private static VectorPartition.Layout layout(List<Expression> fields, SparkPlan scan) {
    var columns = package$.MODULE$.AttributeSeq(scan.output());
    List<Expression> bound =
        fields.stream().map(field -> BindReferences.bindReference(field, columns, false)).toList();
    return new VectorPartition.Layout(
        bound.stream().mapToInt(Scan::vectorOf).toArray(),
        asScala(bound.stream().filter(field -> vectorOf(field) == CONVERTED).toList()).toList(),
        // A cache decodes each batch into new vectors, and would hold them all until the task ends.
        scan instanceof InMemoryTableScanExec);
  }

  private static int vectorOf(Expression field) {
    if (field.dataType() instanceof DecimalType) return CONVERTED;
    return stored(field) instanceof BoundReference column ? column.ordinal() : CONVERTED;
  }

  // SQLExecutionRDD gives tasks the session's settings. It is declared for rows, but reads none.
  @SuppressWarnings("unchecked")
  private static JavaRDD<ColumnarBatch> batches(SparkPlan scan) {
    var asRows = (RDD<InternalRow>) (RDD<?>) scan.executeColumnar();
    return ((RDD<ColumnarBatch>) (RDD<?>) new SQLExecutionRDD(asRows, scan.conf())).toJavaRDD();
  }
}
