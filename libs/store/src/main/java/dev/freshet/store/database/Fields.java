package dev.freshet.store.database;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import io.r2dbc.spi.Row;
import org.jspecify.annotations.Nullable;

/** A result row's values by column name. It is valid only while its mapper runs. */
public final class Fields {
    private final Row row;

    Fields(Row row) {
        this.row = row;
    }

    public <T> T get(String name, Class<T> type) {
        return requireNonNull(row.get(name, type), name);
    }

    public <T> @Nullable T optional(String name, Class<T> type) {
        return row.get(name, type);
    }

    public long number(String name) {
        return get(name, Long.class);
    }

    public String text(String name) {
        return get(name, String.class);
    }

    /** What the columns {@code failure_code}, {@code failure_detail} and {@code failure_hint} hold. */
    public @Nullable FreshetException failure() {
        String code = optional("failure_code", String.class);
        if (code == null) {
            return null;
        }
        FreshetException failure = new FreshetException(ErrorCode.fromWireName(code), text("failure_detail"));
        String hint = optional("failure_hint", String.class);
        return hint == null ? failure : failure.withHint(hint);
    }
}
