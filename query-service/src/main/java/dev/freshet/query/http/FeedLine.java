package dev.freshet.query.http;

import dev.freshet.service.problem.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shape of a feed's lines, for the OpenAPI document. */
@Schema(description = "A line of a feed. Its type says which other fields it has.", requiredProperties = "type")
record FeedLine(
        @Schema(
                description =
                        "columns comes first, and again if they change. progress says that all up to and including its time has been sent. error is the last line.",
                title = "FeedLineType",
                allowableValues = {"columns", "change", "progress", "error"})
        String type,

        @Schema(description = "Absent only from an error that came before the first rows were complete.") @Nullable
        Long time,

        @Schema(description = "For columns.") @Nullable List<SqlResult.ResultColumn> columns,

        @Schema(description = "For columns: the relation's key, if all of it is selected.") @Nullable
        List<String> key,

        @Schema(description = "For change: the copies of the row that are added, or if negative removed.") @Nullable
        Long diff,

        @Schema(description = "For change: the values by column name.") @Nullable
        Map<String, Object> row,

        @Schema(description = "For error.") @Nullable Problem problem) {}
