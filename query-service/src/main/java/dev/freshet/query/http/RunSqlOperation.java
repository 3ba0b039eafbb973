package dev.freshet.query.http;

import io.swagger.v3.oas.annotations.Operation;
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
        description = "The answer.",
        content =
                @Content(
                        mediaType = MediaType.APPLICATION_JSON_VALUE,
                        schema = @Schema(implementation = SqlResult.class)))
@interface RunSqlOperation {}
