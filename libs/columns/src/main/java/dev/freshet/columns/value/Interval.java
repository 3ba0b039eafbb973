package dev.freshet.columns.value;

import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * A span of months, days and microseconds, each with its own sign. As in PostgreSQL, the infinities have every field at
 * its extreme.
 */
public record Interval(int months, int days, long micros) {
    public static final int DAYS_PER_MONTH = 30;
    public static final int MONTHS_PER_YEAR = 12;
    public static final Interval INFINITY = new Interval(Integer.MAX_VALUE, Integer.MAX_VALUE, Long.MAX_VALUE);
    public static final Interval NEGATIVE_INFINITY = new Interval(Integer.MIN_VALUE, Integer.MIN_VALUE, Long.MIN_VALUE);

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    public static Interval read(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        long monthsAndDays = (long) WORD.get(values.bytes(), values.start(row));
        long micros = (long) WORD.get(values.bytes(), values.start(row) + Long.BYTES);
        return new Interval((int) monthsAndDays, (int) (monthsAndDays >> Integer.SIZE), micros);
    }

    public void appendTo(ColumnBuilder out) {
        BytesColumn.Builder values = (BytesColumn.Builder) out;
        writeWord(Integer.toUnsignedLong(months) | (long) days << Integer.SIZE, values);
        writeWord(micros, values);
        values.endValue();
    }

    public boolean isFinite() {
        return !equals(INFINITY) && !equals(NEGATIVE_INFINITY);
    }

    /** This interval with at most {@code precision} digits after the seconds' point. */
    public Interval round(int precision) {
        return isFinite() ? new Interval(months, days, DateTimes.round(micros, precision)) : this;
    }

    private static void writeWord(long word, BytesColumn.Builder out) {
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            out.write((byte) (word >> shift));
        }
    }
}
