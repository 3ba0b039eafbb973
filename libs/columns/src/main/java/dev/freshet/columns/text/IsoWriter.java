package dev.freshet.columns.text;

import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.BytesColumn;

/** Prints dates and times as ISO 8601, with PostgreSQL's {@code BC} and {@code infinity}. */
public final class IsoWriter {
    private IsoWriter() {}

    /**
     * Writes a timestamp without ending the value in {@code out}.
     *
     * @param separator what stands between the date and the time
     * @param offset what follows the time
     */
    public static void timestamp(long timestamp, char separator, String offset, BytesColumn.Builder out) {
        if (!DateTimes.isFinite(timestamp)) {
            infinity(timestamp, out);
            return;
        }
        boolean beforeChrist = day(DateTimes.dateOf(timestamp), out);
        out.write((byte) separator);
        clock(DateTimes.timeOf(timestamp), out);
        out.writeAscii(offset);
        era(beforeChrist, out);
    }

    static void date(long date, BytesColumn.Builder out) {
        if (DateTimes.isFinite(date)) {
            era(day(date, out), out);
        } else {
            infinity(date, out);
        }
    }

    /** Hours, however many, then minutes and seconds; never a sign. */
    static void clock(long micros, BytesColumn.Builder out) {
        Ascii.writeMagnitude(micros / DateTimes.MICROS_PER_HOUR, 2, out);
        out.write((byte) ':');
        out.writeDigits(micros / DateTimes.MICROS_PER_MINUTE % 60, 2);
        out.write((byte) ':');
        out.writeDigits(micros / DateTimes.MICROS_PER_SECOND % 60, 2);
        long fraction = micros % DateTimes.MICROS_PER_SECOND;
        if (fraction != 0) {
            int width = DateTimes.MAX_PRECISION;
            for (; fraction % 10 == 0; fraction /= 10) {
                width--;
            }
            out.write((byte) '.');
            out.writeDigits(fraction, width);
        }
    }

    /** Returns whether the year is BC. */
    private static boolean day(long date, BytesColumn.Builder out) {
        long fields = DateTimes.packedFields(date);
        int year = DateTimes.year(fields);
        Ascii.writeMagnitude(year > 0 ? year : 1 - year, 4, out);
        out.write((byte) '-');
        out.writeDigits(DateTimes.month(fields), 2);
        out.write((byte) '-');
        out.writeDigits(DateTimes.day(fields), 2);
        return year <= 0;
    }

    private static void era(boolean beforeChrist, BytesColumn.Builder out) {
        if (beforeChrist) {
            out.writeAscii(" BC");
        }
    }

    private static void infinity(long value, BytesColumn.Builder out) {
        out.writeAscii(value < 0 ? "-infinity" : "infinity");
    }
}
