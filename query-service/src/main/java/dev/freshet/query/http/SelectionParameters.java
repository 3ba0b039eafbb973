package dev.freshet.query.http;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.QUERY;

import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.ArraySchema;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tells the OpenAPI document of the parameters that the rows and changes routes share. */
@Target(ElementType.ANNOTATION_TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Parameter(
        in = ParameterIn.PATH,
        name = "name",
        description = "A subsource, view or alias: name, or schema.name, spelled exactly.",
        schema = @Schema(type = "string"))
@Parameter(
        in = QUERY,
        name = "select",
        description = "The columns, as in id,total. The default is all but hidden ones.",
        schema = @Schema(type = "string"))
@Parameter(
        in = QUERY,
        name = "where",
        description =
                "Filters, which a row must all pass, each as in total=gte.10 or region=not.in.(north,west). The operators are eq, neq,"
                        + " lt, lte, gt, gte, like, ilike, in and is. A filter can also be a query parameter of its own.",
        array = @ArraySchema(schema = @Schema(type = "string")))
@Parameter(
        in = QUERY,
        name = "keyRange",
        description = "Only a subsource's rows whose keyspace id is in this range, as in 40-80, -40 or c0-.",
        schema = @Schema(type = "string"))
@Parameter(
        in = QUERY,
        name = "consistency",
        description = ReadFields.CONSISTENCY,
        schema =
                @Schema(
                        type = "string",
                        title = "Consistency",
                        allowableValues = {"latest", "upstream"}))
@Parameter(
        in = QUERY,
        name = "minTime",
        description = ReadFields.MIN_TIME,
        schema = @Schema(type = "integer", format = "int64"))
@Parameter(
        in = QUERY,
        name = "maxStalenessSeconds",
        description = ReadFields.MAX_STALENESS,
        schema = @Schema(type = "number", format = "double"))
@Parameter(
        in = QUERY,
        name = "format",
        description = ReadFields.FORMAT,
        schema =
                @Schema(
                        type = "string",
                        title = "ValueFormat",
                        allowableValues = {"json", "text"}))
@interface SelectionParameters {}
