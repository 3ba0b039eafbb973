package dev.freshet.query.http;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.Times;
import dev.freshet.query.read.ReadOptions;
import dev.freshet.query.rows.ValueFormat;
import dev.freshet.service.api.Timeouts;
import dev.freshet.service.security.Caller;
import org.jspecify.annotations.Nullable;

/** The fields that every reading route takes, as they were sent. */
interface ReadFields {
    String CONSISTENCY = "latest: the newest complete time. upstream: first wait for all that upstream has committed.";
    String AS_OF = "Read at this time. Aliases mean what they meant then.";
    String MIN_TIME = "Wait until the answer is at least this new.";
    String MAX_STALENESS = "Answer 503 if a source behind the query is further behind than this.";
    String FORMAT = "json: values as to_json gives them. text: each value's text form as a string.";
    String TIMEOUT = "The work stops after this long. The default is 30.";

    @Nullable
    String consistency();

    @Nullable
    String asOf();

    @Nullable
    String minTime();

    @Nullable
    Double maxStalenessSeconds();

    @Nullable
    String format();

    @Nullable
    Double timeoutSeconds();

    default ReadOptions options(Caller caller) {
        String asOf = asOf();
        String minTime = minTime();
        Double maxStaleness = maxStalenessSeconds();
        Double timeout = timeoutSeconds();
        return new ReadOptions(
                choice("consistency", consistency(), "latest", "upstream"),
                asOf == null ? null : Times.parse("asOf", asOf),
                minTime == null ? 0 : Times.parse("minTime", minTime),
                maxStaleness == null ? null : Timeouts.duration("maxStalenessSeconds", maxStaleness),
                timeout == null ? Timeouts.DEFAULT : Timeouts.duration("timeoutSeconds", timeout),
                caller);
    }

    default ValueFormat valueFormat() {
        return choice("format", format(), "json", "text") ? ValueFormat.TEXT : ValueFormat.JSON;
    }

    /** Whether a field has the other of its two values. */
    private static boolean choice(String field, @Nullable String value, String usual, String other) {
        if (value != null && !value.equals(usual) && !value.equals(other)) {
            throw new FreshetException(
                    ErrorCode.INVALID_PARAMETER, field + " must be \"" + usual + "\" or \"" + other + "\"");
        }
        return other.equals(value);
    }
}
