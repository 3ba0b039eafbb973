package dev.freshet.query.http;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.QUERY;

import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.http.MediaType;

/** The rows route, for the OpenAPI document. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Operation(
        operationId = "readRows",
        tags = "relations",
        summary = "Read a page of a relation's rows",
        description =
                "All pages are read at the time of the first, so no row is skipped or repeated. System relations, such as"
                        + " freshet.sources, can be read too.")
@SelectionParameters
@Parameter(
        in = QUERY,
        name = "order",
        description = "As in total.desc.nullslast,id. The default is the key.",
        schema = @Schema(type = "string"))
@Parameter(
        in = QUERY,
        name = "limit",
        description = "The most rows. A page has 1000 by default, and at most 100000.",
        schema = @Schema(type = "integer", format = "int32", minimum = "1"))
@Parameter(
        in = QUERY,
        name = "cursor",
        description = "The next of the page before. Repeat the other parameters.",
        schema = @Schema(type = "string"))
@Parameter(
        in = QUERY,
        name = "asOf",
        description = ReadFields.AS_OF,
        schema = @Schema(type = "integer", format = "int64"))
@Parameter(
        in = QUERY,
        name = "timeoutSeconds",
        description = ReadFields.TIMEOUT,
        schema = @Schema(type = "number", format = "double"))
@ApiResponse(
        responseCode = "200",
        description = "The page. NDJSON, whose items are lines, and Arrow stream all the rows, and take no cursor.",
        content = {
            @Content(mediaType = MediaType.APPLICATION_JSON_VALUE, schema = @Schema(implementation = RowsPage.class)),
            @Content(
                    mediaType = MediaType.APPLICATION_NDJSON_VALUE,
                    array = @ArraySchema(schema = @Schema(implementation = ResultLine.class))),
            @Content(mediaType = Accept.ARROW_VALUE, schema = @Schema(type = "string", format = "binary"))
        })
@interface ReadRowsOperation {}
