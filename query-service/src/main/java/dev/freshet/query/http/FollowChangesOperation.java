package dev.freshet.query.http;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.HEADER;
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

/** The changes route, for the OpenAPI document. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Operation(
        operationId = "followChanges",
        tags = "relations",
        summary = "Stream a relation's rows, and then its changes",
        description =
                "Apply changes when their progress line arrives, and keep its time. If the stream ends, discard the changes"
                        + " since, and ask again with after set to that time. Without until, the answer has no end.")
@SelectionParameters
@Parameter(
        in = QUERY,
        name = "asOf",
        description = "Start with the rows at this time. The default is now.",
        schema = @Schema(type = "integer", format = "int64"))
@Parameter(
        in = QUERY,
        name = "after",
        description = "Start with no rows, and send the changes later than this time. Not with asOf.",
        schema = @Schema(type = "integer", format = "int64"))
@Parameter(
        in = QUERY,
        name = "until",
        description = "End after this time, on a progress line.",
        schema = @Schema(type = "integer", format = "int64"))
@Parameter(
        in = QUERY,
        name = "timeoutSeconds",
        description = "How long to wait for the start. The default is 30.",
        schema = @Schema(type = "number", format = "double"))
@Parameter(
        in = HEADER,
        name = ChangesController.LAST_EVENT_ID,
        description = "Sent by an EventSource, in place of after and asOf.",
        schema = @Schema(type = "string"))
@ApiResponse(
        responseCode = "200",
        description = "The feed. Each item is a line of NDJSON, or the data of an event.",
        content = {
            @Content(
                    mediaType = MediaType.APPLICATION_NDJSON_VALUE,
                    array = @ArraySchema(schema = @Schema(implementation = FeedLine.class))),
            @Content(
                    mediaType = MediaType.TEXT_EVENT_STREAM_VALUE,
                    array = @ArraySchema(schema = @Schema(implementation = FeedLine.class)))
        })
@ApiResponse(
        responseCode = "204",
        description = "Last-Event-ID has reached until. This stops an EventSource.",
        content = @Content)
@interface FollowChangesOperation {}
