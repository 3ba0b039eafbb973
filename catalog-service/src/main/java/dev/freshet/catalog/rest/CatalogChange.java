package dev.freshet.catalog.rest;

import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One change of a transaction. */
@Schema(description = "A change. To create or replace it has one definition; for any other action, a kind and a name.")
record CatalogChange(
        @Required
        @Schema(
                description = "What to do.",
                title = "ChangeAction",
                allowableValues = {
                    "create",
                    "replace",
                    "delete",
                    "rename",
                    "pause",
                    "resume",
                    "resync",
                    "rebuild",
                    "rollback",
                    "advance",
                    "compact"
                })
        String action,

        @Schema(
                description = "The object's kind, unless a definition is given.",
                title = "ObjectKind",
                allowableValues = {"source", "subsource", "view", "alias", "index", "hold", "secret", "schema"})
        @Nullable
        String kind,

        @Schema(description = "The object's name, unless a definition is given.") @Nullable
        String name,

        @Schema(description = "The ETag that the object must have before the transaction, or * for any.") @Nullable
        String ifMatch,

        @Schema(description = "* if the object must not exist before the transaction.") @Nullable
        String ifNoneMatch,

        @Schema(description = "For delete: also delete what depends on it.") @Nullable
        Boolean cascade,

        @Schema(description = RenamableRoutes.TO) @Nullable String to,

        @Schema(description = "For advance and compact. The default is now.", implementation = Long.class) @Nullable
        Object time,

        @Nullable SourceResource source,
        @Nullable SubsourceResource subsource,
        @Nullable ViewResource view,
        @Nullable AliasResource alias,
        @Nullable IndexResource index,
        @Nullable HoldResource hold,
        @Nullable SecretResource secret,
        @Nullable SchemaResource schema) {

    Edit edit(Fields fields) {
        Action chosen = fields.oneOf("action", action, List.of(Action.values()));
        fields.onlyIf(chosen == Action.DELETE, "cascade", cascade, "to delete");
        fields.onlyIf(chosen == Action.RENAME, "to", to, "to rename");
        fields.onlyIf(chosen == Action.ADVANCE || chosen == Action.COMPACT, "time", time, "to advance and compact");
        boolean defines = chosen == Action.CREATE || chosen == Action.REPLACE;
        List<Resource> definitions = Stream.<@Nullable Resource>of(
                        source, subsource, view, alias, index, hold, secret, schema)
                .flatMap(Stream::ofNullable)
                .toList();
        definitions.forEach(definition ->
                fields.onlyIf(defines, Fields.spell(definition.objectKind()), definition, "to create and replace"));
        fields.onlyIf(!defines, "kind", kind, "without a definition");
        fields.onlyIf(!defines, "name", name, "without a definition");
        if (defines) {
            if (definitions.size() != 1) {
                throw fields.invalid("action", "needs exactly one definition beside it, such as \"alias\"");
            }
            Resource definition = definitions.get(0);
            Fields inner = fields.within(Fields.spell(definition.objectKind()));
            return chosen == Action.CREATE ? Edit.create(definition, inner) : Edit.replace(definition, inner);
        }
        List<ObjectKind> kinds =
                Stream.of(ObjectKind.values()).filter(chosen::appliesTo).toList();
        ObjectName object =
                fields.object(fields.oneOf("kind", fields.given("kind", kind), kinds), fields.given("name", name));
        return switch (chosen) {
            case DELETE -> Edit.delete(object, Boolean.TRUE.equals(cascade));
            case RENAME -> Edit.rename(object, fields.given("to", to), fields);
            case ADVANCE -> Edit.advance(object, fields.time("time", time));
            case COMPACT -> Edit.compact(object, fields.time("time", time));
            default -> Edit.act(object, chosen);
        };
    }
}
