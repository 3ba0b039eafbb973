package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BIGINT;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.NUMERIC;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.columns.vector.NumericColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** {@code generate_series}. */
final class Series {
    private Series() {}

    static List<TableFunction> forms() {
        List<TableFunction> forms = new ArrayList<>();
        for (Slot slot : List.of(INTEGER, BIGINT, NUMERIC)) {
            Function<Row, Cursor> open = slot.equals(NUMERIC) ? Series::decimals : Series::integers;
            forms.add(form(List.of(slot, slot), open));
            forms.add(form(List.of(slot, slot, slot), open));
        }
        for (Slot slot : List.of(TIMESTAMP, TIMESTAMPTZ)) {
            forms.add(form(List.of(slot, slot, INTERVAL), Series::timestamps));
        }
        return forms;
    }

    private static TableFunction form(List<Slot> slots, Function<Row, Cursor> open) {
        return TableFunction.of(
                "generate_series",
                slots,
                slots.get(0),
                "The values from the first to the second, by a step that is 1 unless given.",
                types -> open);
    }

    private static Cursor integers(Row row) {
        long step = row.argumentCount() > 2 ? row.getLong(2) : 1;
        checkStep(Long.signum(step));
        return Cursors.counting(row.getLong(0), row.getLong(1), step);
    }

    private static Cursor decimals(Row row) {
        BigDecimal first = finite(row, 0, "start value");
        BigDecimal last = finite(row, 1, "stop value");
        BigDecimal step = row.argumentCount() > 2 ? finite(row, 2, "step size") : BigDecimal.ONE;
        int direction = checkStep(step.signum());
        return new Cursor() {
            private BigDecimal current = first;
            private boolean started;

            @Override
            public boolean advance() {
                current = started ? current.add(step) : current;
                started = true;
                return current.compareTo(last) != direction;
            }

            @Override
            public void append(int column, ColumnBuilder out) {
                ((NumericColumn.Builder) out).appendDecimal(current);
            }
        };
    }

    private static Cursor timestamps(Row row) {
        long first = row.getLong(0);
        long last = row.getLong(1);
        Interval step = row.interval(2);
        if (!step.isFinite()) {
            throw Errors.invalid("step size cannot be infinite");
        }
        int direction = checkStep(IntervalArithmetic.sign(step));
        return new Cursor() {
            private long current = first;
            private long next = first;

            @Override
            public boolean advance() {
                current = next;
                if (Long.signum(Long.compare(current, last)) == direction) {
                    return false;
                }
                next = DateTimeArithmetic.plus(current, step);
                if (next == current) {
                    throw Errors.invalid("the series never ends, because its step does not move it");
                }
                return true;
            }

            @Override
            public void append(int column, ColumnBuilder out) {
                ((LongColumn.Builder) out).appendLong(current);
            }
        };
    }

    private static BigDecimal finite(Row row, int argument, String what) {
        if (!row.isFiniteNumeric(argument)) {
            throw Errors.invalid(
                    what + " cannot be " + (row.scale(argument) == NumericColumn.NAN ? "NaN" : "infinity"));
        }
        return row.copyDecimal(argument);
    }

    private static int checkStep(int sign) {
        if (sign == 0) {
            throw Errors.invalid("step size cannot equal zero");
        }
        return sign;
    }
}
