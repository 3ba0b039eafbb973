package dev.freshet.columns.error;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Excerpt;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row's failure, as data. Errors travel beside rows in batches of {@link #TYPES}, with diffs, so one leaves when the
 * row that caused it does. For that, the same row must always give the same error.
 *
 * @param upstreamKey the failing row's key, where it is known
 * @param value the value at fault, where there is one
 */
public record RowError(
        ErrorCode code,
        String message,
        @Nullable String upstreamKey,
        @Nullable String value) {
    /** The last is NULL, unless it is the origin by which a plugin's error is found when its row goes. */
    public static final List<Type> TYPES = List.of(Type.TEXT, Type.TEXT, Type.TEXT, Type.TEXT, Type.UUID);

    private static final int MOST_QUOTED_CHARACTERS = 1_000;
    private static final int MOST_MESSAGE_CHARACTERS = 2_000;

    /** Errors are stored and sent to every reader, so what is long is cut short. */
    public RowError {
        message = Excerpt.shorten(message, MOST_MESSAGE_CHARACTERS);
        upstreamKey = upstreamKey == null ? null : Excerpt.shorten(upstreamKey, MOST_QUOTED_CHARACTERS);
        value = value == null ? null : Excerpt.shorten(value, MOST_QUOTED_CHARACTERS);
    }

    public static RowError of(FreshetException failure) {
        return new RowError(failure.code(), failure.detail(), null, null);
    }

    /** The error of a subsource that has lost what it reads. The views on it get it too, so it has the name. */
    public static RowError broken(String subsource, String reason) {
        return new RowError(ErrorCode.UPSTREAM_CHANGED, brokenPrefix(subsource) + reason, null, null);
    }

    public static RowError read(Batch errors, int row) {
        return new RowError(
                ErrorCode.fromWireName(((BytesColumn) errors.column(0)).copyString(row)),
                ((BytesColumn) errors.column(1)).copyString(row),
                optional(errors, 2, row),
                optional(errors, 3, row));
    }

    public void appendTo(BatchBuilder errors, long diff) {
        ((BytesColumn.Builder) errors.column(0)).appendString(code.wireName());
        ((BytesColumn.Builder) errors.column(1)).appendString(message);
        ((BytesColumn.Builder) errors.column(2)).appendString(upstreamKey);
        ((BytesColumn.Builder) errors.column(3)).appendString(value);
        errors.column(4).appendNull();
        errors.endRow(diff);
    }

    /** Whether one upstream row is at fault, and not its whole subsource, as when that is broken. */
    public boolean isOfOneRow() {
        // A function may fail with any code, so it is the subsource's own that are listed.
        return code != ErrorCode.UPSTREAM_CHANGED && code.category() != ErrorCode.Category.UNAVAILABLE;
    }

    /** The failure of a read that meets this error. */
    public FreshetException toException() {
        if (upstreamKey == null) {
            return new FreshetException(code, message);
        }
        String culprit = value == null || message.contains(value) ? "" : "value \"" + value + "\", ";
        return new FreshetException(code, message + " (" + culprit + "upstream key " + upstreamKey + ")");
    }

    /** The cause, for a sentence that has already named the relation that was read. */
    public String causeIn(String relation) {
        String detail = toException().detail();
        String own = brokenPrefix(relation);
        return detail.startsWith(own) ? detail.substring(own.length()) : detail;
    }

    private static String brokenPrefix(String subsource) {
        return "\"" + subsource + "\" is broken: ";
    }

    private static @Nullable String optional(Batch errors, int column, int row) {
        BytesColumn values = (BytesColumn) errors.column(column);
        return values.isNull(row) ? null : values.copyString(row);
    }
}
