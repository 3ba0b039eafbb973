package dev.freshet.columns.order;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import java.util.UUID;

/** SQL's order, and so its equality, on one type's values. No value given to it may be NULL. Immutable. */
public interface ValueOrder {
    static ValueOrder of(Type type) {
        return switch (type.kind()) {
            case BOOLEAN, SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> new LongOrder();
            case REAL, DOUBLE -> new FloatOrder();
            case NUMERIC -> new NumericOrder(type);
            case TEXT, VARCHAR, BYTEA, UUID, JSON -> new BytesOrder();
            case OTHER -> type.equals(Type.NUMERAL) ? new NumeralOrder() : new BytesOrder();
            case JSONB -> new JsonbOrder();
            case ARRAY -> new ArrayOrder(type);
            case CHAR -> new PaddedOrder();
            case INTERVAL -> new IntervalOrder();
            case ENUM -> new EnumOrder(type);
        };
    }

    int compare(Column left, int leftRow, Column right, int rightRow);

    /**
     * A summary that never contradicts {@link #compare}: a lesser prefix, as a signed long, means a lesser value, and
     * equal values have equal prefixes. It may be any long.
     */
    long prefix(Column column, int row);

    /** Whether equal prefixes mean equal values. */
    boolean prefixDecides();

    /** Whether equal values also tie in {@link Column#compareExact}, as {@code 1.0} and {@code 1.00} do not. */
    boolean equalMeansIdentical();
}
