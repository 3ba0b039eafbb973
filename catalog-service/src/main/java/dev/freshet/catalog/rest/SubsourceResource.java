package dev.freshet.catalog.rest;

import dev.freshet.catalog.transaction.Recipes;
import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.OnError;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.model.command.ColumnExport;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.Transformation;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.sql.parse.Fragments;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A subsource. It is read with its columns and their types spelled out, as by {@code SHOW CREATE}. */
@Schema(name = "SubsourceDefinition", description = "One export of an upstream table or topic.")
record SubsourceResource(
        @Required @Schema(description = QUALIFIED) String name,

        @Required @Schema(description = "The source's name.")
        String source,

        @Required @Schema(description = "The upstream table, schema.table or topic.")
        String table,

        @Schema(description = "The default is every column of today.") @Nullable
        List<SubsourceColumn> columns,

        @Schema(description = "A SQL condition on the upstream row.") @Nullable
        String where,

        @Schema(description = "A plugin that turns each selected row into any number.") @Nullable
        SubsourceTransform transform,

        @Schema(
                description = "For a topic.",
                title = "Envelope",
                allowableValues = {"append", "upsert", "debezium"})
        @Nullable
        String envelope,

        @Schema(
                description = "For a topic.",
                title = "RecordFormat",
                allowableValues = {"json", "text", "bytes"})
        @Nullable
        String keyFormat,

        @Schema(
                description = "For a topic.",
                title = "RecordFormat",
                allowableValues = {"json", "text", "bytes"})
        @Nullable
        String valueFormat,

        @Schema(
                description = "Whether a row that fails makes reads fail, the default, or is left out.",
                title = "OnError",
                allowableValues = {"fail", "skip"})
        @Nullable
        String onError,

        @Schema(
                description = "The number of keyspace ranges. The default is 1.",
                minimum = "1",
                maximum = "" + SubsourceOptions.MAX_PARTITIONS)
        @Nullable
        Integer partitions,

        @Schema(description = "The column whose hash is a row's keyspace id.") @Nullable
        String partitionBy,

        @Schema(description = RETAIN) @Nullable String retain)
        implements Resource {
    @Override
    public ObjectKind objectKind() {
        return ObjectKind.SUBSOURCE;
    }

    @Override
    public List<Command> commands(Fields fields, IfTaken ifTaken) {
        int ranges = Objects.requireNonNullElse(partitions, 1);
        if (ranges < 1 || ranges > SubsourceOptions.MAX_PARTITIONS) {
            throw fields.invalid("partitions", "must be from 1 to " + SubsourceOptions.MAX_PARTITIONS);
        }
        List<ColumnExport> exports =
                fields.each("columns", columns, (field, column) -> column.export(fields.within(field)));
        Decoding decoding = Decoding.stated(
                fields.optionalChoice("envelope", envelope, Decoding.Envelope.class),
                fields.optionalChoice("keyFormat", keyFormat, Decoding.Format.class),
                fields.optionalChoice("valueFormat", valueFormat, Decoding.Format.class));
        return List.of(new Command.CreateSubsource(
                fields.qualified("name", name),
                source,
                fields.table("table", table),
                exports.isEmpty() ? List.of(ColumnExport.STAR) : exports,
                where == null ? null : Fragments.expression(fields.sql("where", where)),
                transform == null ? null : transform.call(fields.within("transform")),
                new SubsourceOptions(fields.choice("onError", onError, OnError.FAIL), ranges, partitionBy, decoding),
                fields.retention("retain", retain),
                ifTaken));
    }

    @Schema(description = "A column that a subsource selects.")
    record SubsourceColumn(
            @Required @Schema(description = "A SQL expression over the upstream row, or *.")
            String expression,

            @Schema(description = "The default is the name that a query would give it.") @Nullable
            String name) {
        ColumnExport export(Fields fields) {
            boolean star = expression.strip().equals("*");
            fields.onlyIf(!star, "name", name, "to an expression other than *");
            return star
                    ? ColumnExport.STAR
                    : new ColumnExport(
                            Fragments.expression(fields.sql("expression", expression)),
                            fields.optionalName("name", name));
        }
    }

    @Schema(description = "A call of a plugin.")
    record SubsourceTransform(
            @Required @Schema(description = "A name from freshet.plugins.")
            String plugin,

            @Schema(description = "The plugin's own parameters.") @Nullable
            Map<String, String> parameters,

            @Required @Schema(description = "The subsource's columns.")
            List<ReturnedColumn> returns) {
        static SubsourceTransform of(Transformation call) {
            return new SubsourceTransform(
                    call.plugin(),
                    call.parameters(),
                    call.returns().stream()
                            .map(column -> new ReturnedColumn(
                                    column.name(), column.type().toString()))
                            .toList());
        }

        Transformation call(Fields fields) {
            Map<String, String> given = Objects.requireNonNullElse(parameters, Map.of());
            if (given.keySet().stream().anyMatch(key -> key.isEmpty() || key.contains("\0"))) {
                throw fields.invalid("parameters", "has a key that is no name");
            }
            return new Transformation(
                    fields.name("plugin", plugin),
                    given,
                    fields.some("returns", returns, (field, column) -> column.field(fields.within(field))));
        }
    }

    @Schema(description = "A column that a plugin returns.")
    record ReturnedColumn(
            @Required @Schema(description = PLAIN) String name,

            @Required @Schema(description = "A SQL type, such as numeric(12,2).")
            String type) {
        Field field(Fields fields) {
            return new Field(fields.name("name", name), Fragments.type(fields.sql("type", type)));
        }
    }

    @RestController
    @Tag(name = "subsources")
    @RequestMapping(path = "/v1/subsources", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends RenamableRoutes<Subsource, SubsourceResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.SUBSOURCE, Subsource.class, catalogs);
        }

        @Override
        SubsourceResource show(Subsource subsource, Catalog catalog) {
            Command.CreateSubsource recipe = new Recipes(catalog).subsource(subsource);
            List<SubsourceColumn> columns = new ArrayList<>();
            for (Field column : subsource.selected()) {
                columns.add(new SubsourceColumn(
                        recipe.columns().get(columns.size()).value().sql(), column.name()));
            }
            Decoding decoding = recipe.options().decoding();
            return new SubsourceResource(
                    JsonNames.format(recipe.name()),
                    recipe.source(),
                    JsonNames.formatTable(
                            recipe.table(),
                            catalog.get(Source.class, subsource.sourceId()).kind()),
                    columns,
                    recipe.where() == null ? null : recipe.where().sql(),
                    recipe.transformation() == null ? null : SubsourceTransform.of(recipe.transformation()),
                    decoding == null ? null : Fields.spell(decoding.envelope()),
                    decoding == null ? null : Fields.spell(decoding.key()),
                    decoding == null ? null : Fields.spell(decoding.value()),
                    Fields.spell(recipe.options().onError()),
                    recipe.options().partitions(),
                    recipe.options().partitionBy(),
                    Resource.shown(subsource.retain()));
        }

        @Operation(operationId = "rebuildSubsource", summary = "Run the plugin on every row again")
        @Documented.Conditional
        @Documented.Versioned
        @PostMapping("/{name}/rebuild")
        Mono<ResponseEntity<Outcome>> rebuild(@PathVariable("name") String name, ServerHttpRequest request) {
            return act(Action.REBUILD, name, request);
        }
    }
}
