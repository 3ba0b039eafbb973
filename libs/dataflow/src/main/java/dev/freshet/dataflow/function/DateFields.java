package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_HOUR;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_MINUTE;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_SECOND;

import dev.freshet.columns.value.DateTimes;
import dev.freshet.dataflow.function.DateTemplate.Code;
import dev.freshet.dataflow.function.DateTemplate.Part;

/** The fields that a {@link DateReader} has found, and the moment that they make. As in PostgreSQL, zero means absent. */
final class DateFields {
    private static final int CODES = Code.values().length;

    private final long[] values = new long[CODES];
    private boolean gregorian;
    private boolean isoWeeks;
    private boolean shortYear;

    void noteCalendar(Code code) {
        switch (code) {
            case ISO_YEAR, IW, ID, IDDD -> isoWeeks = true;
            case YEAR, GROUPED_YEAR, MONTH_NAME, MM, RM, DD, DDD, D, W, WW -> gregorian = true;
            default -> {}
        }
        if (gregorian && isoWeeks) {
            throw Errors.invalid("invalid combination of Gregorian and ISO week date conventions");
        }
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box every field of every row.
    void set(Part part, Code field, long value) {
        if (get(field) != 0 && get(field) != value) {
            throw Errors.invalid("conflicting values for \"" + part.text() + "\" field");
        }
        values[field.ordinal()] = value;
    }

    void setYear(Part part, long year) {
        set(part, Code.YEAR, year);
        shortYear = part.text().length() <= 2;
    }

    long toDate() {
        time();
        offset();
        return DateTimes.checkDate(date());
    }

    long toTimestamp() {
        long timestamp = DateTimes.timestamp(date(), time() - offset());
        return get(Code.FF) == 0 ? timestamp : DateTimes.round(timestamp, (int) get(Code.FF));
    }

    @SuppressWarnings("EnumOrdinal") // As in set.
    private long get(Code field) {
        return values[field.ordinal()];
    }

    private long or(Code field, long otherwise) {
        return get(field) == 0 ? otherwise : get(field);
    }

    private long time() {
        long seconds = get(Code.SSSS);
        long hour = or(Code.HH24, seconds / 3600);
        if (get(Code.HH12) != 0 || get(Code.MERIDIEM) != 0) {
            if (hour < 1 || hour > 12) {
                throw Errors.invalid("hour " + hour + " is invalid for the 12-hour clock");
            }
            hour = hour % 12 + 12 * get(Code.MERIDIEM);
        }
        return below(hour, 24) * MICROS_PER_HOUR
                + below(or(Code.MI, seconds / 60 % 60), 60) * MICROS_PER_MINUTE
                + below(or(Code.SS, seconds % 60), 60) * MICROS_PER_SECOND
                + below(get(Code.MS) * 1000 + get(Code.US), MICROS_PER_SECOND);
    }

    private long offset() {
        long minutes = below(get(Code.TZH), 16) * 60 + below(get(Code.TZM), 60);
        return or(Code.TZ, (get(Code.OF) == 0 ? 60 : -60) * minutes) * MICROS_PER_SECOND;
    }

    private long date() {
        if (get(Code.J) != 0) {
            return get(Code.J) - Extraction.JULIAN_DAY_OF_2000;
        }
        long counted = year();
        int year = (int) counted;
        require(year == counted);
        if (isoWeeks && (get(Code.WW) != 0 || get(Code.DDD) != 0)) {
            long fourth = DateTimes.days(year, 1, 4);
            long weekday = get(Code.D) == 0 ? 0 : (get(Code.D) + 5) % 7;
            return fourth
                    - TimeField.weekday(fourth)
                    + (get(Code.WW) == 0 ? get(Code.DDD) - 1 : (get(Code.WW) - 1) * 7 + weekday);
        }
        long month = or(Code.MM, 1);
        long day = get(Code.W) == 0 ? or(Code.DD, 1) : get(Code.W) * 7 - 6;
        long dayOfYear = get(Code.WW) == 0 ? get(Code.DDD) : get(Code.WW) * 7 - 6;
        if (dayOfYear != 0 && (month <= 1 || day <= 1)) {
            if (get(Code.YEAR) == 0 && get(Code.CC) == 0) {
                throw Errors.invalid("cannot calculate day of year without year information");
            }
            long fields = DateTimes.packedFields(DateTimes.days(year, 1, 1) + dayOfYear - 1);
            require(DateTimes.year(fields) == year);
            month = month <= 1 ? DateTimes.month(fields) : month;
            day = day <= 1 ? DateTimes.day(fields) : day;
        }
        require(DateTimes.exists(year, (int) month, (int) day));
        return DateTimes.days(year, (int) month, (int) day);
    }

    /** Year 0 is 1 BC. */
    private long year() {
        int era = get(Code.ERA) == 0 ? 1 : -1;
        long century = era * get(Code.CC);
        long year = era * get(Code.YEAR);
        if (century != 0 && (year == 0 || shortYear)) {
            long within = year == 0 ? 1 : Math.floorMod(get(Code.YEAR) - 1, 100) + 1;
            year = century > 0
                    ? (century - 1) * 100 + within
                    : year == 0 ? century * 100 : (century + 1) * 100 - within;
        }
        return year < 0 ? year + 1 : year;
    }

    private static long below(long value, long limit) {
        require(value >= 0 && value < limit);
        return value;
    }

    private static void require(boolean inRange) {
        if (!inRange) {
            throw Errors.outOfRange("date/time field value");
        }
    }
}
