package dev.freshet.columns.text;

import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Numerics;

/**
 * Reads, without allocating, what PostgreSQL prints for the years 1 to 9999. Any other input, good or bad, gives {@link
 * #UNREAD} and is left to {@link Moment}.
 */
final class IsoReader {
    static final long UNREAD = Long.MIN_VALUE;

    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final int TIME_LENGTH = "00:00:00".length();
    private static final int OFFSET_LENGTH = "+00".length();

    private IsoReader() {}

    static long date(byte[] bytes, int from, int to) {
        if (to - from != DATE_LENGTH || bytes[from + 4] != '-' || bytes[from + 7] != '-') {
            return UNREAD;
        }
        int year = (int) Ascii.digits(bytes, from, from + 4);
        int month = (int) Ascii.digits(bytes, from + 5, from + 7);
        int day = (int) Ascii.digits(bytes, from + 8, to);
        return year > 0 && DateTimes.exists(year, month, day) ? DateTimes.days(year, month, day) : UNREAD;
    }

    static long time(byte[] bytes, int from, int to) {
        if (to - from < TIME_LENGTH || bytes[from + 2] != ':' || bytes[from + 5] != ':') {
            return UNREAD;
        }
        long hour = Ascii.digits(bytes, from, from + 2);
        long minute = Ascii.digits(bytes, from + 3, from + 5);
        long second = Ascii.digits(bytes, from + 6, from + TIME_LENGTH);
        long micros = fraction(bytes, from + TIME_LENGTH, to);
        if ((hour | minute | second | micros) < 0 || hour >= 24 || minute >= 60 || second >= 60) {
            return UNREAD;
        }
        return ((hour * 60 + minute) * 60 + second) * DateTimes.MICROS_PER_SECOND + micros;
    }

    /** A timestamp with no offset, or with one of zero. */
    static long timestamp(byte[] bytes, int from, int to) {
        if (to - from <= DATE_LENGTH || bytes[from + DATE_LENGTH] != ' ') {
            return UNREAD;
        }
        boolean hasOffset = bytes[to - OFFSET_LENGTH] == '+' && bytes[to - 2] == '0' && bytes[to - 1] == '0';
        long date = date(bytes, from, from + DATE_LENGTH);
        long time = time(bytes, from + DATE_LENGTH + 1, hasOffset ? to - OFFSET_LENGTH : to);
        return date == UNREAD || time == UNREAD ? UNREAD : date * DateTimes.MICROS_PER_DAY + time;
    }

    /** In microseconds; negative unless the input is empty, or a point and up to six digits. */
    private static long fraction(byte[] bytes, int from, int to) {
        if (from == to) {
            return 0;
        }
        int missingDigits = DateTimes.MAX_PRECISION - (to - from - 1);
        if (bytes[from] != '.' || missingDigits < 0) {
            return -1;
        }
        return Ascii.digits(bytes, from + 1, to) * Numerics.powerOfTen(missingDigits);
    }
}
