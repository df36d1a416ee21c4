package org.apache.comet.future;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.execution.ColumnarRule;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Stands in for a Comet that has moved its rules. It converts nothing. */
public final class UnknownComet extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectColumnar(session -> new ColumnarRule() {});
    return BoxedUnit.UNIT;
  }
}
