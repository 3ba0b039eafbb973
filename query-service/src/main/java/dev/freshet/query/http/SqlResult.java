package dev.freshet.query.http;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;

/** The shape of what {@link JsonBody#table} writes, for the OpenAPI document. */
@Schema(
        description = "The answer to SQL.",
        requiredProperties = {"columns", "rows", "time", "notices"})
record SqlResult(
        @Schema(description = "In the order of each row's values.")
        List<ResultColumn> columns,

        @Schema(description = "An array of values for each row.")
        List<List<Object>> rows,

        @Schema(description = "The time at which the query was read, or the statements took effect.")
        long time,

        @Schema(description = NOTICES) List<String> notices) {
    static final String NOTICES = "Sentences on what you should know, such as a failing source.";

    @Schema(
            description = "A column of an answer.",
            requiredProperties = {"name", "type"})
    record ResultColumn(
            @Schema(description = "As PostgreSQL would name it.")
            String name,

            @Schema(description = "As format_type spells it, such as numeric(12,2).")
            String type) {}
}
