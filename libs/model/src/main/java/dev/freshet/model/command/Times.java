package dev.freshet.model.command;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.LongColumn;
import java.util.Optional;

/** Times as requests spell them. */
public final class Times {
    public static final String FORMS =
            "microseconds since 1970, such as 1798171200000000, or ISO 8601, such as 2026-12-25T04:00:00Z";

    private static final TextForm ISO = TextForm.of(Type.TIMESTAMPTZ);

    private Times() {}

    /** Microseconds since 1970, from an integer or from ISO 8601, which without an offset is in UTC. Anything earlier is 0. */
    public static Optional<Long> parse(String text) {
        try {
            if (text.matches("\\d+")) {
                return Optional.of(Long.parseLong(text));
            }
            return Optional.of(((LongColumn) ISO.parse(text)).get(0))
                    .filter(DateTimes::isFinite)
                    .map(timestamp -> Math.addExact(timestamp, DateTimes.UNIX_EPOCH_DAYS * DateTimes.MICROS_PER_DAY))
                    .map(micros -> Math.max(0, micros));
        } catch (FreshetException | NumberFormatException | ArithmeticException malformed) {
            return Optional.empty();
        }
    }

    /** Likewise, for a request's field, which is named if it is none of the {@link #FORMS}. */
    public static long parse(String field, String text) {
        return parse(text)
                .orElseThrow(() -> new FreshetException(ErrorCode.INVALID_PARAMETER, field + " must be " + FORMS));
    }
}
