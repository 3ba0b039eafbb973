package dev.freshet.columns.text;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;

/** Intervals, printed in the {@code postgres} style: {@code 1 year 2 mons -3 days +04:05:06}. */
final class IntervalForm extends TextForm {
    private final int precision;

    IntervalForm(Type type) {
        super(type);
        precision = DateTimes.precision(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        IntervalReader.read(new Spelling(type, bytes, from, to))
                .round(precision)
                .appendTo(out);
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        Interval interval = Interval.read(column, row);
        if (!interval.isFinite()) {
            out.writeAscii(interval.months() < 0 ? "-infinity" : "infinity");
            return;
        }
        int previous = writeField(0, interval.months() / Interval.MONTHS_PER_YEAR, " year", out);
        previous = writeField(previous, interval.months() % Interval.MONTHS_PER_YEAR, " mon", out);
        previous = writeField(previous, interval.days(), " day", out);
        if (previous == 0 || interval.micros() != 0) {
            writeSign(previous, interval.micros(), out);
            IsoWriter.clock(interval.micros(), out);
        }
    }

    /** Takes and returns the last field written, or 0 if none has been. */
    private static int writeField(int previous, int value, String unit, BytesColumn.Builder out) {
        if (value == 0) {
            return previous;
        }
        writeSign(previous, value, out);
        Ascii.writeMagnitude(value, 1, out);
        out.writeAscii(unit);
        out.writeAscii(value == 1 ? "" : "s");
        return value;
    }

    private static void writeSign(int previous, long value, BytesColumn.Builder out) {
        if (previous != 0) {
            out.write((byte) ' ');
        }
        if (value < 0 || previous < 0) {
            out.write((byte) (value < 0 ? '-' : '+'));
        }
    }
}
