package dev.freshet.query.http;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.http.MediaType;

/** The SQL route, for the OpenAPI document. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Operation(
        operationId = "runSql",
        tags = "sql",
        summary = "Run a query, or catalog statements",
        description =
                "A query is read at one time, across all its relations. Catalog statements are one transaction, and are"
                        + " answered once every later read will see them.")
@ApiResponse(
        responseCode = "200",
        description = "The answer. NDJSON, whose items are lines, and Arrow stream a result of any size.",
        content = {
            @Content(mediaType = MediaType.APPLICATION_JSON_VALUE, schema = @Schema(implementation = SqlResult.class)),
            @Content(
                    mediaType = MediaType.APPLICATION_NDJSON_VALUE,
                    array = @ArraySchema(schema = @Schema(implementation = ResultLine.class))),
            @Content(mediaType = Accept.ARROW_VALUE, schema = @Schema(type = "string", format = "binary"))
        })
@interface RunSqlOperation {}
