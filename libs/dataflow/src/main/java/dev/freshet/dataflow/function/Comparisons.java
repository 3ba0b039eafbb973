package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ARRAY;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_COMPATIBLE;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ELEMENT;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ENUM;
import static dev.freshet.dataflow.function.Slots.BIGINT;
import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.BYTEA;
import static dev.freshet.dataflow.function.Slots.CHAR;
import static dev.freshet.dataflow.function.Slots.DATE;
import static dev.freshet.dataflow.function.Slots.DOUBLE;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.JSONB;
import static dev.freshet.dataflow.function.Slots.NUMERIC;
import static dev.freshet.dataflow.function.Slots.REAL;
import static dev.freshet.dataflow.function.Slots.SMALLINT;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TIME;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;
import static dev.freshet.dataflow.function.Slots.UUID;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.order.ValueOrder;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import java.util.List;

/** The comparison operators, and the functions that are made of them. */
final class Comparisons {
    // An operator is the set of outcomes that it accepts.
    static final int LESS = 1;
    static final int EQUAL = 2;
    static final int GREATER = 4;

    private static final List<Slot> ORDERED = List.of(
            BOOLEAN,
            SMALLINT,
            INTEGER,
            BIGINT,
            REAL,
            DOUBLE,
            NUMERIC,
            TEXT,
            CHAR,
            BYTEA,
            UUID,
            DATE,
            TIME,
            TIMESTAMP,
            TIMESTAMPTZ,
            INTERVAL,
            JSONB,
            ANY_ENUM,
            ANY_ARRAY);

    private Comparisons() {}

    static void define(Library library) {
        operator(library.define("=", "Equal."), EQUAL);
        operator(library.define("<>", "Not equal."), LESS | GREATER);
        operator(library.define("<", "Less than."), LESS);
        operator(library.define("<=", "Less than or equal."), LESS | EQUAL);
        operator(library.define(">", "Greater than."), GREATER);
        operator(library.define(">=", "Greater than or equal."), GREATER | EQUAL);
        library.define("is distinct from", "Not equal, taking NULL as an ordinary value.")
                .boundForm(List.of(ANY_ELEMENT, ANY_ELEMENT), BOOLEAN, types -> distinct(types.get(0)));
        library.define("nullif", "NULL if the arguments are equal, otherwise the first.")
                .boundForm(List.of(ANY_ELEMENT, ANY_ELEMENT), ANY_ELEMENT, types -> nullIf(types.get(0)));
        library.define("greatest", "The greatest argument, ignoring NULLs.")
                .variadicForm(List.of(ANY_COMPATIBLE), ANY_COMPATIBLE, types -> extreme(types.get(0), 1));
        library.define("least", "The least argument, ignoring NULLs.")
                .variadicForm(List.of(ANY_COMPATIBLE), ANY_COMPATIBLE, types -> extreme(types.get(0), -1));
    }

    static Kernel kernel(Type type, int accepted) {
        ValueOrder order = order(type);
        Kernel ofLongs = (arguments, rowCount, failures) -> compareLongs(arguments, rowCount, accepted);
        Kernel general = (arguments, rowCount, failures) -> compareInOrder(order, arguments, rowCount, accepted);
        if (type.layout() == Layout.NUMERIC) {
            return FixedPoint.comparison(ofLongs, general);
        }
        return type.layout() == Layout.LONG && order.equalMeansIdentical() ? ofLongs : general;
    }

    /** The order for values of the type with any modifiers. */
    static ValueOrder order(Type type) {
        if (!Types.isOrdered(type)) {
            throw new FreshetException(
                            ErrorCode.TYPE_MISMATCH,
                            "could not identify a comparison function for type " + Types.name(type))
                    .withHint("Cast the values to text.");
        }
        return ValueOrder.of(type.unconstrained());
    }

    private static void operator(Library.Forms forms, int accepted) {
        for (Slot slot : ORDERED) {
            forms.boundForm(List.of(slot, slot), BOOLEAN, types -> kernel(types.get(0), accepted));
        }
        FloatFunctions.widenMixedFloats(forms);
    }

    private static Column compareLongs(Column[] arguments, int rowCount, int accepted) {
        long[] left = ((LongColumn) arguments[0]).values();
        long[] right = ((LongColumn) arguments[1]).values();
        int leftMask = Kernel.rowMask(arguments[0]);
        int rightMask = Kernel.rowMask(arguments[1]);
        long[] results = new long[rowCount];
        for (int row = 0; row < rowCount; row++) {
            long first = left[row & leftMask];
            long second = right[row & rightMask];
            // Without a branch, which rows in no order would keep missing.
            results[row] = (accepted >> (1 + isLess(second, first) - isLess(first, second))) & 1;
        }
        return new LongColumn(results, Kernels.anyNull(arguments, rowCount), rowCount);
    }

    private static Column compareInOrder(ValueOrder order, Column[] arguments, int rowCount, int accepted) {
        int leftMask = Kernel.rowMask(arguments[0]);
        int rightMask = Kernel.rowMask(arguments[1]);
        boolean[] nulls = Kernels.anyNull(arguments, rowCount);
        long[] results = new long[rowCount];
        for (int row = 0; row < rowCount; row++) {
            if (nulls == null || !nulls[row]) {
                results[row] =
                        verdict(accepted, order.compare(arguments[0], row & leftMask, arguments[1], row & rightMask));
            }
        }
        return new LongColumn(results, nulls, rowCount);
    }

    /** The sign of the difference, put right where that overflows. */
    private static long isLess(long left, long right) {
        long difference = left - right;
        return (difference ^ ((left ^ right) & (difference ^ left))) >>> (Long.SIZE - 1);
    }

    private static int verdict(int accepted, int comparison) {
        return (accepted >> (Integer.signum(comparison) + 1)) & 1;
    }

    private static Kernel distinct(Type type) {
        ValueOrder order = order(type);
        return Kernels.seeingNulls(Layout.LONG, (row, out) -> {
            boolean same = (row.isNull(0) && row.isNull(1)) || areEqual(order, row);
            ((LongColumn.Builder) out).appendLong(same ? 0 : 1);
        });
    }

    private static Kernel nullIf(Type type) {
        ValueOrder order = order(type);
        return Kernels.seeingNulls(type.layout(), (row, out) -> {
            if (areEqual(order, row)) {
                out.appendNull();
            } else {
                row.appendTo(0, out);
            }
        });
    }

    /** Of equal arguments, the first wins. */
    private static Kernel extreme(Type type, int direction) {
        ValueOrder order = order(type);
        return Kernels.seeingNulls(type.layout(), (row, out) -> {
            int best = 0;
            for (int next = 1; next < row.argumentCount(); next++) {
                if (row.isNull(best) || (!row.isNull(next) && compare(order, row, next, best) == direction)) {
                    best = next;
                }
            }
            row.appendTo(best, out);
        });
    }

    private static boolean areEqual(ValueOrder order, Row row) {
        return !row.isNull(0) && !row.isNull(1) && compare(order, row, 0, 1) == 0;
    }

    private static int compare(ValueOrder order, Row row, int left, int right) {
        return Integer.signum(order.compare(row.column(left), row.index(left), row.column(right), row.index(right)));
    }
}
