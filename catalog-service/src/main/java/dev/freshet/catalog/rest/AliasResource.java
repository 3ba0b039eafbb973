package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.Durations;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** An alias. */
@Schema(name = "AliasDefinition", description = "A name for one or several relations.")
record AliasResource(
        @Required @Schema(description = QUALIFIED) String name,

        @Schema(
                description = "How the members are combined. The default is one.",
                title = "AliasKind",
                allowableValues = {"one", "all", "any", "history"})
        @Nullable
        String kind,

        @Required @Schema(description = "The relations behind it. For history, those that serve up to the boundary.")
        List<String> members,

        @Schema(description = "For history: the relations that serve the rest.") @Nullable
        List<String> live,

        @Schema(description = "For history: the column that divides the rows.") @Nullable
        String boundaryColumn,

        @Schema(description = "For history: a fixed boundary, in its text form.") @Nullable
        String boundaryAt,

        @Schema(
                description = "For history: which of the members' highest values is the boundary.",
                title = "Boundary",
                allowableValues = {"max", "min"})
        @Nullable
        String boundary,

        @Schema(
                description = "For all and history: what becomes of a member that lacks a column.",
                title = "MissingColumns",
                allowableValues = {"null", "skip_member"})
        @Nullable
        String missingColumns,

        @Schema(description = "For any: how far behind a member may be, such as 30 seconds.") @Nullable
        String maxStaleness)
        implements Resource {
    @Override
    public ObjectKind objectKind() {
        return ObjectKind.ALIAS;
    }

    @Override
    public List<Command> commands(Fields fields, IfTaken ifTaken) {
        return List.of(new Command.CreateAlias(fields.qualified("name", name), target(fields), ifTaken));
    }

    AliasResource {
        live = live == null || live.isEmpty() ? null : live;
    }

    private Target target(Fields fields) {
        Target.Kind chosen = fields.choice("kind", kind, Target.Kind.ONE);
        boolean history = chosen == Target.Kind.HISTORY;
        fields.onlyIf(history, "live", live, "to the kind history");
        fields.onlyIf(history, "boundaryColumn", boundaryColumn, "to the kind history");
        fields.onlyIf(history, "boundaryAt", boundaryAt, "to the kind history");
        fields.onlyIf(history, "boundary", boundary, "to the kind history");
        fields.onlyIf(isUnion(chosen), "missingColumns", missingColumns, "to the kinds all and history");
        fields.onlyIf(chosen == Target.Kind.ANY, "maxStaleness", maxStaleness, "to the kind any");
        List<QualifiedName> names = fields.some("members", members, fields::qualified);
        if (chosen == Target.Kind.ONE && names.size() > 1) {
            throw fields.invalid("members", "must have one name, unless the kind is all, any or history");
        }
        Target.MissingColumns missing = fields.choice("missingColumns", missingColumns, Target.MissingColumns.NULL);
        return switch (chosen) {
            case ONE -> Target.one(names.get(0));
            case ALL -> Target.all(names, missing);
            case ANY ->
                Target.any(
                        names,
                        maxStaleness == null
                                ? Target.DEFAULT_MAX_STALENESS
                                : Durations.parse(maxStaleness)
                                        .orElseThrow(
                                                () -> fields.invalid("maxStaleness", "must be " + Durations.FORMS)));
            case HISTORY ->
                Target.history(
                        names,
                        fields.some("live", live, fields::qualified),
                        missing,
                        new Target.Boundary(
                                fields.given("boundaryColumn", boundaryColumn),
                                fields.choice("boundary", boundary, Target.Extreme.MAX),
                                boundaryAt));
        };
    }

    private static boolean isUnion(Target.Kind kind) {
        return kind == Target.Kind.ALL || kind == Target.Kind.HISTORY;
    }

    @RestController
    @Tag(name = "aliases")
    @RequestMapping(path = "/v1/aliases", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends RenamableRoutes<Alias, AliasResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.ALIAS, Alias.class, catalogs);
        }

        @Override
        AliasResource show(Alias alias, Catalog catalog) {
            Target target = alias.target();
            Target.Boundary boundary = target.boundary();
            Duration staleness = target.maxStaleness();
            return new AliasResource(
                    JsonNames.format(alias.name()),
                    Fields.spell(target.kind()),
                    JsonNames.format(target.members()),
                    JsonNames.format(target.live()),
                    boundary == null ? null : boundary.column(),
                    boundary == null ? null : boundary.at(),
                    boundary == null ? null : Fields.spell(boundary.extreme()),
                    isUnion(target.kind()) ? Fields.spell(target.missingColumns()) : null,
                    staleness == null ? null : Durations.format(staleness));
        }

        @Operation(operationId = "rollbackAlias", summary = "Go back to the definition before the last change")
        @Documented.Conditional
        @Documented.Versioned
        @PostMapping("/{name}/rollback")
        Mono<ResponseEntity<Outcome>> rollback(@PathVariable("name") String name, ServerHttpRequest request) {
            return act(Action.ROLLBACK, name, request);
        }
    }
}
