package dev.freshet.query.http;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /v1/sql}. */
record SqlRequest(
        @Schema(
                description = "One query, or any number of catalog statements, which are one transaction.",
                requiredMode = Schema.RequiredMode.REQUIRED,
                example = "SELECT name FROM genre WHERE genre_id = $1")
        @Nullable
        String sql,

        @Schema(description = "The values of $1, $2 and so on.") @Nullable
        List<@Nullable Object> params,

        @Schema(
                description = CONSISTENCY,
                allowableValues = {"latest", "upstream"})
        @Nullable
        String consistency,

        @Schema(
                description = AS_OF,
                types = {"integer", "string"})
        @Nullable
        String asOf,

        @Schema(
                description = MIN_TIME,
                types = {"integer", "string"})
        @Nullable
        String minTime,

        @Schema(description = MAX_STALENESS) @Nullable Double maxStalenessSeconds,

        @Schema(
                description = FORMAT,
                allowableValues = {"json", "text"})
        @Nullable
        String format,

        @Schema(description = "Check catalog statements, and list what they would change.") @Nullable
        Boolean dryRun,

        @Schema(description = TIMEOUT) @Nullable Double timeoutSeconds)
        implements ReadFields {
    /** Leaves out the text, which may hold secrets. */
    @Override
    public String toString() {
        return "a SQL request";
    }
}
