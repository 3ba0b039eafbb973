package dev.freshet.model.command;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.LongColumn;

/** Times as requests spell them. */
public final class Times {
    private static final TextForm ISO = TextForm.of(Type.TIMESTAMPTZ);

    private Times() {}

    /** Microseconds since 1970, from an integer or from ISO 8601, which without an offset is in UTC. */
    public static long parse(String field, String text) {
        try {
            if (text.matches("\\d+")) {
                return Long.parseLong(text);
            }
            long timestamp = ((LongColumn) ISO.parse(text)).get(0);
            if (DateTimes.isFinite(timestamp)) {
                return Math.addExact(timestamp, DateTimes.UNIX_EPOCH_DAYS * DateTimes.MICROS_PER_DAY);
            }
        } catch (FreshetException | NumberFormatException | ArithmeticException malformed) {
            throw invalid(field);
        }
        throw invalid(field);
    }

    private static FreshetException invalid(String field) {
        return new FreshetException(
                ErrorCode.INVALID_PARAMETER,
                field
                        + " must be microseconds since 1970, such as 1798171200000000, or ISO 8601, such as 2026-12-25T04:00:00Z");
    }
}
