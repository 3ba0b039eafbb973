package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.plan.AggregateFunction;

/** An accumulator that also sums. */
abstract sealed class Sum extends Accumulator permits NumberSum, IntervalSum {
    static Sum of(Type type) {
        return type.kind() == Kind.INTERVAL ? new IntervalSum() : NumberSum.of(type);
    }

    @Override
    final void appendOfValues(AggregateFunction function, int group, ColumnBuilder out) {
        if (function == AggregateFunction.SUM) {
            appendSum(group, out);
        } else {
            appendAverage(group, out);
        }
    }

    abstract void appendSum(int group, ColumnBuilder out);

    abstract void appendAverage(int group, ColumnBuilder out);
}
