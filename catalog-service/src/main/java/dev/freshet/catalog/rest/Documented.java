package dev.freshet.catalog.rest;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.HEADER;
import static io.swagger.v3.oas.annotations.enums.ParameterIn.QUERY;

import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.headers.Header;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.http.HttpHeaders;

/** Tells the OpenAPI document of the parameters and headers that the routes read and write by themselves. */
final class Documented {
    private static final String ETAG = "The version of the definition, for If-Match. A dry run has none.";

    private Documented() {}

    /** What {@link Parameters#terms} reads. */
    @Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
    @Retention(RetentionPolicy.RUNTIME)
    @Parameter(
            in = QUERY,
            name = Parameters.DRY_RUN,
            description = "Check the request, and list what it would change.",
            schema = @Schema(type = "boolean"))
    @Parameter(
            in = QUERY,
            name = Parameters.TIMEOUT,
            description = "After this long, nothing is changed. The default is 30.",
            schema = @Schema(type = "number", format = "double"))
    @interface Terms {}

    /** A write to an object that may exist. */
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @Terms
    @Parameter(
            in = HEADER,
            name = HttpHeaders.IF_MATCH,
            description = "Answer 412 unless the object has this ETag.",
            schema = @Schema(type = "string"))
    @interface Conditional {}

    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @ApiResponse(
            responseCode = "200",
            description = "The answer.",
            useReturnTypeSchema = true,
            headers = @Header(name = HttpHeaders.ETAG, description = ETAG, schema = @Schema(type = "string")))
    @interface Versioned {}

    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @ApiResponse(responseCode = "200", description = "The answer.", useReturnTypeSchema = true)
    @interface Unversioned {}

    /** A write that may make the object. */
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @Parameter(
            in = HEADER,
            name = HttpHeaders.IF_NONE_MATCH,
            description = "With *, answer 412 if the object exists.",
            schema = @Schema(type = "string"))
    @ApiResponse(
            responseCode = "201",
            description = "The object is new.",
            useReturnTypeSchema = true,
            headers = {
                @Header(name = HttpHeaders.ETAG, description = ETAG, schema = @Schema(type = "string")),
                @Header(
                        name = HttpHeaders.LOCATION,
                        description = "The new object's path.",
                        schema = @Schema(type = "string"))
            })
    @interface Creating {}
}
