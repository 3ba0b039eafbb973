package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.ColumnBuilder;

/**
 * An accumulator that also sums. Results are asked only of groups that have values; one that does not fit its type
 * throws a {@link FreshetException} and appends nothing.
 */
abstract sealed class Sum extends Accumulator permits IntegerSum, NumericSum, FloatSum, IntervalSum {
    static Sum of(Type type) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT -> new IntegerSum();
            case NUMERIC -> new NumericSum();
            case REAL, DOUBLE -> new FloatSum(type);
            case INTERVAL -> new IntervalSum();
            default -> throw new IllegalArgumentException("cannot sum " + type);
        };
    }

    abstract void appendSum(int group, ColumnBuilder out);

    abstract void appendAverage(int group, ColumnBuilder out);

    static FreshetException outOfRange(String message) {
        return new FreshetException(ErrorCode.OUT_OF_RANGE, message);
    }
}
