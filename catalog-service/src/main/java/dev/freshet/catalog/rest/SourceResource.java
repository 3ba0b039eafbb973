package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.TableExport;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
record SourceResource(
        @Required String name,
        @Required @Schema(allowableValues = "postgres") String kind,

        @Required
        @Schema(
                description = "A password in it becomes the secret <name>_password, and is never shown.",
                example = "postgresql://app@db/shop")
        String url,

        @Schema(description = "The secret that holds the password.") @Nullable
        String passwordSecret,

        @Schema(description = "A publication that the upstream's owner keeps.") @Nullable
        String publication,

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
        Command create = new Command.CreateSource(
                name,
                fields.choice("kind", kind, SourceKind.POSTGRES),
                url,
                passwordSecret,
                fields.optionalName("publication", publication),
                all,
                fields.each("tables", tables, (field, table) -> table.export(fields.within(field), into)),
                into,
                ifTaken);
        return paused == null ? List.of(create) : List.of(create, new Command.SetSourcePaused(name, paused));
    }

    SourceResource {
        tables = tables == null || tables.isEmpty() ? null : tables;
    }

    @Override
    public String toString() {
        return "source " + name;
    }

    record SourceTable(
            @Required @Schema(description = "The upstream table, or schema.table.")
            String table,

            @Schema(description = "The subsource's name. The default is the table's.") @Nullable
            String name) {
        TableExport export(Fields fields, @Nullable String into) {
            QualifiedName upstream = fields.qualified("table", table);
            return new TableExport(
                    upstream,
                    name == null
                            ? new QualifiedName(Objects.requireNonNullElse(into, upstream.schema()), upstream.name())
                            : fields.qualified(
                                    "name", name, Objects.requireNonNullElse(into, QualifiedName.DEFAULT_SCHEMA)));
        }
    }

    @RestController
    @RequestMapping(path = "/v1/sources", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends ResourceRoutes<Source, SourceResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.SOURCE, Source.class, catalogs);
        }

        @Override
        SourceResource show(Source source, Catalog catalog) {
            return new SourceResource(
                    source.name(),
                    Fields.spell(source.kind()),
                    source.url(),
                    password(source, catalog).map(Secret::name).orElse(null),
                    source.publication(),
                    source.paused(),
                    null,
                    null,
                    null);
        }

        @Override
        String sealed(Source source, Catalog catalog) {
            return password(source, catalog).map(Secret::sealed).orElse("");
        }

        private static Optional<Secret> password(Source source, Catalog catalog) {
            return Optional.ofNullable(source.passwordSecretId()).map(id -> catalog.get(Secret.class, id));
        }

        @PostMapping("/{name}/pause")
        Mono<ResponseEntity<Outcome>> pause(@PathVariable("name") String name, ServerHttpRequest request) {
            return act(Action.PAUSE, name, request);
        }

        @PostMapping("/{name}/resume")
        Mono<ResponseEntity<Outcome>> resume(@PathVariable("name") String name, ServerHttpRequest request) {
            return act(Action.RESUME, name, request);
        }

        @PostMapping("/{name}/resync")
        Mono<ResponseEntity<Outcome>> resync(@PathVariable("name") String name, ServerHttpRequest request) {
            return act(Action.RESYNC, name, request);
        }
    }
}
