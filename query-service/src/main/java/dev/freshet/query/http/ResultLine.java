package dev.freshet.query.http;

import dev.freshet.service.problem.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The shape of a streamed result's lines, for the OpenAPI document. */
@Schema(
        description = "A line of a result that is streamed as NDJSON. Its type says which other fields it has.",
        requiredProperties = "type")
record ResultLine(
        @Schema(
                description = "columns comes first. The result is whole only if the last is end.",
                title = "ResultLineType",
                allowableValues = {"columns", "row", "end", "error"})
        String type,

        @Schema(description = "For columns: the time at which the rows are read.") @Nullable
        Long time,

        @Schema(description = "For columns.") @Nullable List<SqlResult.ResultColumn> columns,

        @Schema(description = "For columns. " + SqlResult.NOTICES) @Nullable
        List<String> notices,

        @Schema(description = "For row: an array of values from runSql, or the values by column name from readRows.")
        @Nullable
        Object row,

        @Schema(description = "For end.") @Nullable Long rowCount,
        @Schema(description = "For error.") @Nullable Problem problem) {}
