package dev.freshet.query.http;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shape of what {@link JsonBody#page} writes, for the OpenAPI document. */
@Schema(
        description = "Some of a relation's rows.",
        requiredProperties = {"rows", "next", "time", "notices"})
record RowsPage(
        @Schema(description = "Each row's values by column name.")
        List<Map<String, Object>> rows,

        @Schema(
                description = "The cursor for the next page, or null on the last.",
                types = {"string", "null"})
        @Nullable
        String next,

        @Schema(description = "The time at which the rows were read.")
        long time,

        @Schema(description = SqlResult.NOTICES) List<String> notices) {}
