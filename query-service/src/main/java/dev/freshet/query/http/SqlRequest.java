package dev.freshet.query.http;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /v1/sql}. */
@Schema(description = "SQL, and how to read it.")
record SqlRequest(
        @Schema(
                description = "One query, or any number of catalog statements, which are one transaction.",
                requiredMode = Schema.RequiredMode.REQUIRED)
        @Nullable
        String sql,

        @Schema(description = "The values of $1, $2 and so on.") @Nullable
        List<@Nullable Object> params,

        @Schema(
                description = CONSISTENCY,
                title = "Consistency",
                allowableValues = {"latest", "upstream"})
        @Nullable
        String consistency,

        @Schema(description = AS_OF, implementation = Long.class) @Nullable
        String asOf,

        @Schema(description = MIN_TIME, implementation = Long.class) @Nullable
        String minTime,

        @Schema(description = MAX_STALENESS) @Nullable Double maxStalenessSeconds,

        @Schema(
                description = FORMAT,
                title = "ValueFormat",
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
