package dev.freshet.model.command;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Lengths of time in definitions, written as PostgreSQL's intervals. A month is 30 days. */
public final class Durations {
    public static final String FORMS =
            "a length of time up to 100 years, such as '30 seconds', '10 minutes' or '1 day 12 hours'";

    private static final Duration LONGEST = Duration.ofDays(36_525);
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);

    private Durations() {}

    /** Empty unless the text is one of the {@link #FORMS}. */
    public static Optional<Duration> parse(String text) {
        Interval interval;
        try {
            interval = Interval.read(TextForm.of(Type.INTERVAL).parse(text), 0);
        } catch (FreshetException notAnInterval) {
            return Optional.empty();
        }
        return Optional.of(Duration.ofDays((long) interval.months() * Interval.DAYS_PER_MONTH + interval.days())
                        .plus(interval.micros(), ChronoUnit.MICROS))
                .filter(length -> !length.isNegative() && length.compareTo(LONGEST) <= 0);
    }

    /** To the millisecond, for messages. */
    public static String seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }

    /** In the largest unit that gives a whole number. */
    public static String format(Duration length) {
        long micros = TimeUnit.MICROSECONDS.convert(length);
        for (ChronoUnit unit : UNITS) {
            long size = TimeUnit.MICROSECONDS.convert(unit.getDuration());
            if (micros % size == 0 && (micros > 0 || unit == ChronoUnit.SECONDS)) {
                String plural = unit.name().toLowerCase(Locale.ROOT);
                return micros / size + " " + (micros == size ? plural.substring(0, plural.length() - 1) : plural);
            }
        }
        return micros + " microseconds";
    }
}
