package dev.freshet.query.http;

import static io.swagger.v3.oas.annotations.enums.ParameterIn.QUERY;

import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Tells the OpenAPI document of the parameters that the rows and changes routes share. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Parameter(in = QUERY, name = "select", description = "The columns, as in id,total.", schema = @Schema(type = "string"))
@Parameter(
        in = QUERY,
        name = "keyRange",
        description = "Only a subsource's rows whose keyspace id is in this range, as in 40-80, -40 or c0-.",
        schema = @Schema(type = "string"))
@Parameter(in = QUERY, name = "consistency", description = ReadFields.CONSISTENCY, schema = @Schema(type = "string"))
@Parameter(in = QUERY, name = "minTime", description = ReadFields.MIN_TIME, schema = @Schema(type = "string"))
@Parameter(
        in = QUERY,
        name = "maxStalenessSeconds",
        description = ReadFields.MAX_STALENESS,
        schema = @Schema(type = "number"))
@Parameter(in = QUERY, name = "format", description = ReadFields.FORMAT, schema = @Schema(type = "string"))
@interface SelectionParameters {}
