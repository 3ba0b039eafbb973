package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.type.Type;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A sum of numbers, on which more can be computed. */
abstract sealed class NumberSum extends Sum permits IntegerSum, NumericSum, FloatSum {
    static NumberSum of(Type type) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT -> new IntegerSum();
            case NUMERIC -> new NumericSum();
            case REAL, DOUBLE -> new FloatSum(type);
            default -> throw new IllegalArgumentException("cannot sum " + type);
        };
    }

    /** The sum with no rounding, at the greatest scale of its values; null if one of them is NaN or infinite. */
    abstract @Nullable BigDecimal copyExact(int group);
}
