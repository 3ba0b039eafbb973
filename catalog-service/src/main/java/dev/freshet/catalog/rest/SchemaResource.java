package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A schema. */
@io.swagger.v3.oas.annotations.media.Schema(name = "SchemaDefinition", description = "A namespace for relations.")
record SchemaResource(
        @Required @io.swagger.v3.oas.annotations.media.Schema(description = Resource.PLAIN)
        String name) implements Resource {
    @Override
    public ObjectKind objectKind() {
        return ObjectKind.SCHEMA;
    }

    @Override
    public List<Command> commands(Fields fields, IfTaken ifTaken) {
        return List.of(new Command.CreateSchema(name, ifTaken));
    }

    @RestController
    @Tag(name = "schemas")
    @RequestMapping(path = "/v1/schemas", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends ResourceRoutes<Schema, SchemaResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.SCHEMA, Schema.class, catalogs);
        }

        @Override
        SchemaResource show(Schema schema, Catalog catalog) {
            return new SchemaResource(schema.name());
        }

        /** The default schema is in no catalog, and always exists. */
        @Override
        List<Schema> all(Catalog catalog) {
            return Stream.concat(Stream.of(new Schema(0, QualifiedName.DEFAULT_SCHEMA)), super.all(catalog).stream())
                    .toList();
        }
    }
}
