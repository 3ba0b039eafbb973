package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.TableExport;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** A source. Its tables are given once, and are then subsources of their own. */
@Schema(name = "SourceDefinition", description = "One upstream connection and its change stream.")
record SourceResource(
        @Required @Schema(description = PLAIN) String name,

        @Required
        @Schema(
                description = "What upstream is.",
                title = "SourceKind",
                allowableValues = {"postgres", "mysql", "kafka"})
        String kind,

        @Required
        @Schema(
                description =
                        "A password in it becomes the secret NAME_password, and is never shown. For Kafka: host:port,...",
                format = "password")
        String url,

        @Schema(description = "The secret that holds the password.") @Nullable
        String passwordSecret,

        @Schema(description = "The options of CREATE SOURCE that are given as text, such as publication.") @Nullable
        Map<String, String> options,

        @Schema(description = "The options other than the password that name a secret, such as ssl_key.") @Nullable
        Map<String, String> secretOptions,

        @Schema(description = "If it is left out, a new source runs and an existing one stays as it is.") @Nullable
        Boolean paused,

        @Schema(description = "Make a subsource of every table of today.", accessMode = Schema.AccessMode.WRITE_ONLY)
        @Nullable
        Boolean allTables,

        @Schema(description = "Make a subsource of each of these.", accessMode = Schema.AccessMode.WRITE_ONLY) @Nullable
        List<SourceTable> tables,

        @Schema(
                description = "The schema for those subsources, made if need be.",
                accessMode = Schema.AccessMode.WRITE_ONLY)
        @Nullable
        String intoSchema)
        implements Resource {
    @Override
    public ObjectKind objectKind() {
        return ObjectKind.SOURCE;
    }

    @Override
    public List<Command> commands(Fields fields, IfTaken ifTaken) {
        boolean all = Boolean.TRUE.equals(allTables);
        fields.onlyIf(!all, "tables", tables, "without allTables");
        String into = fields.optionalName("intoSchema", intoSchema);
        SourceKind chosen = fields.choice("kind", kind, SourceKind.POSTGRES);
        Command create = new Command.CreateSource(
                name,
                chosen,
                url,
                new SourceOptions<>(
                                checked(fields, "options", options, chosen, SourceKind.Option::mayBePlain),
                                checked(
                                        fields,
                                        "secretOptions",
                                        secretOptions,
                                        chosen,
                                        option -> option.mayBeSecret()
                                                && !option.name().equals(SourceOptions.PASSWORD)))
                        .withPassword(passwordSecret),
                all,
                fields.each("tables", tables, (field, table) -> table.export(fields.within(field), into)),
                into,
                ifTaken);
        return paused == null ? List.of(create) : List.of(create, new Command.SetSourcePaused(name, paused));
    }

    private static Map<String, String> checked(
            Fields fields,
            String field,
            @Nullable Map<String, String> given,
            SourceKind kind,
            Predicate<SourceKind.Option> belongs) {
        List<String> known = kind.options().stream()
                .filter(belongs)
                .map(SourceKind.Option::name)
                .toList();
        Map<String, String> values = Objects.requireNonNullElse(given, Map.of());
        values.forEach((option, value) -> {
            if (!known.contains(option)) {
                throw fields.within(field)
                        .invalid(option, "is not supported")
                        .withHint("For " + Fields.spell(kind) + ", " + field + " takes "
                                + (known.isEmpty() ? "nothing" : String.join(", ", known)) + ".");
            }
            fields.within(field).name(option, value);
        });
        return values;
    }

    SourceResource {
        options = options == null || options.isEmpty() ? null : options;
        secretOptions = secretOptions == null || secretOptions.isEmpty() ? null : secretOptions;
        tables = tables == null || tables.isEmpty() ? null : tables;
    }

    @Override
    public String toString() {
        return "source " + name;
    }

    @Schema(description = "A table to follow, with every column of today.")
    record SourceTable(
            @Required @Schema(description = "The upstream table, schema.table or topic.")
            String table,

            @Schema(description = "The subsource's name. The default is the table's.") @Nullable
            String name) {
        TableExport export(Fields fields, @Nullable String into) {
            QualifiedName upstream = fields.table("table", table);
            return name == null
                    ? TableExport.of(upstream, into)
                    : new TableExport(
                            upstream,
                            fields.qualified(
                                    "name", name, Objects.requireNonNullElse(into, QualifiedName.DEFAULT_SCHEMA)));
        }
    }

    @RestController
    @Tag(name = "sources")
    @RequestMapping(path = "/v1/sources", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends ResourceRoutes<Source, SourceResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.SOURCE, Source.class, catalogs);
        }

        @Override
        SourceResource show(Source source, Catalog catalog) {
            SourceOptions<String> options = source.optionsIn(catalog).map(Secret::name);
            return new SourceResource(
                    source.name(),
                    Fields.spell(source.kind()),
                    source.url(),
                    options.password(),
                    options.plain(),
                    options.withPassword(null).secrets(),
                    source.paused(),
                    null,
                    null,
                    null);
        }

        @Override
        String sealed(Source source, Catalog catalog) {
            return String.join(
                    " ", source.optionsIn(catalog).map(Secret::sealed).secrets().values());
        }

        @Operation(operationId = "pauseSource", summary = "Stop following upstream")
        @Documented.Conditional
        @Documented.Versioned
        @PostMapping("/{name}/pause")
        Mono<ResponseEntity<Outcome>> pause(@PathVariable("name") String name, ServerHttpRequest request) {
            return act(Action.PAUSE, name, request);
        }

        @Operation(operationId = "resumeSource", summary = "Follow upstream again")
        @Documented.Conditional
        @Documented.Versioned
        @PostMapping("/{name}/resume")
        Mono<ResponseEntity<Outcome>> resume(@PathVariable("name") String name, ServerHttpRequest request) {
            return act(Action.RESUME, name, request);
        }

        @Operation(operationId = "resyncSource", summary = "Copy the source's tables again")
        @Documented.Conditional
        @Documented.Versioned
        @PostMapping("/{name}/resync")
        Mono<ResponseEntity<Outcome>> resync(@PathVariable("name") String name, ServerHttpRequest request) {
            return act(Action.RESYNC, name, request);
        }
    }
}
