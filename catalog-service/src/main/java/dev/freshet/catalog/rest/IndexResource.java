package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** An index. */
@Schema(name = "IndexDefinition", description = "An order of a relation, for lookups and joins.")
record IndexResource(
        @Required @Schema(description = QUALIFIED) String name,

        @Required @Schema(description = "A subsource or view in the index's schema.")
        String relation,

        @Required @Schema(description = "The key, in order.")
        List<String> columns)
        implements Resource {
    @Override
    public ObjectKind objectKind() {
        return ObjectKind.INDEX;
    }

    @Override
    public List<Command> commands(Fields fields, IfTaken ifTaken) {
        QualifiedName index = fields.qualified("name", name);
        QualifiedName indexed = fields.qualified("relation", relation);
        if (!index.schema().equals(indexed.schema())) {
            throw fields.invalid("name", "must be in the relation's schema, \"" + indexed.schema() + "\"");
        }
        return List.of(
                new Command.CreateIndex(index.name(), indexed, fields.some("columns", columns, fields::name), ifTaken));
    }

    @RestController
    @Tag(name = "indexes")
    @RequestMapping(path = "/v1/indexes", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends RenamableRoutes<Index, IndexResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.INDEX, Index.class, catalogs);
        }

        @Override
        IndexResource show(Index index, Catalog catalog) {
            Relation relation = catalog.get(Relation.class, index.relationId());
            return new IndexResource(
                    JsonNames.format(index.name()),
                    JsonNames.format(relation.name()),
                    index.key().stream()
                            .map(column -> relation.columns().get(column).name())
                            .toList());
        }
    }
}
