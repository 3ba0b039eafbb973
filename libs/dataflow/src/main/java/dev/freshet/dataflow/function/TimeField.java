package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_DAY;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_HOUR;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_MINUTE;
import static dev.freshet.columns.value.DateTimes.MICROS_PER_SECOND;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Excerpt;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A part of a date, a time or an interval, with the spellings that PostgreSQL accepts. */
enum TimeField {
    MICROSECOND("microsecon us usec usecs usecond useconds"),
    MILLISECOND("millisecon ms msec msecs msecond mseconds"),
    SECOND("second seconds s sec secs"),
    MINUTE("minute minutes m min mins"),
    HOUR("hour hours h hr hrs"),
    DAY("day days d"),
    WEEK("week weeks w"),
    MONTH("month months mon mons"),
    QUARTER("quarter qtr"),
    YEAR("year years y yr yrs"),
    DECADE("decade decades dec decs"),
    CENTURY("century centuries c cent"),
    MILLENNIUM("millennium millennia mil mils"),
    DAY_OF_WEEK("dow"),
    ISO_DAY_OF_WEEK("isodow"),
    DAY_OF_YEAR("doy"),
    ISO_YEAR("isoyear"),
    JULIAN("julian j jd"),
    EPOCH("epoch"),
    ZONE_OFFSET("timezone timezone_h timezone_m");

    /** PostgreSQL ignores the rest of a longer name. */
    private static final int SIGNIFICANT_LETTERS = 10;

    private final String spellings;

    TimeField(String spellings) {
        this.spellings = spellings;
    }

    /** Reads the field that the first argument names, which fails unless it is one of {@code supported}. */
    static Remembered<TimeField> reader(Type type, Set<TimeField> supported) {
        return new Remembered<>(0, row -> {
            String name = row.copyString(0).toLowerCase(Locale.ROOT);
            String significant = name.substring(0, Math.min(name.length(), SIGNIFICANT_LETTERS));
            String unit = "unit " + Excerpt.quote(row.bytes(0), row.start(0), row.end(0));
            for (TimeField field : values()) {
                if (List.of(field.spellings.split(" ", -1)).contains(significant)) {
                    if (!supported.contains(field)) {
                        throw Errors.invalid(unit + " not supported for type " + type);
                    }
                    return field;
                }
            }
            throw Errors.invalid(unit + " not recognized for type " + type);
        });
    }

    /** Days since Monday. */
    static int weekday(long date) {
        // 2000-01-01 was a Saturday.
        return Math.floorMod(date + 5, 7);
    }

    /** The length of a field up to a day. */
    long micros() {
        return switch (this) {
            case MICROSECOND -> 1;
            case MILLISECOND -> 1000;
            case SECOND -> MICROS_PER_SECOND;
            case MINUTE -> MICROS_PER_MINUTE;
            case HOUR -> MICROS_PER_HOUR;
            case DAY -> MICROS_PER_DAY;
            default -> throw new IllegalStateException(this + " is not counted in microseconds");
        };
    }

    /** The length of a field from a month to a millennium. */
    int months() {
        return switch (this) {
            case MONTH -> 1;
            case QUARTER -> 3;
            case YEAR -> 12;
            case DECADE -> 120;
            case CENTURY -> 1200;
            case MILLENNIUM -> 12_000;
            default -> throw new IllegalStateException(this + " is not counted in months");
        };
    }
}
