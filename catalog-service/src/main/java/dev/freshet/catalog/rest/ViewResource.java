package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.SqlText;
import dev.freshet.sql.parse.Fragments;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A materialized view. */
@Schema(name = "ViewDefinition", description = "A query whose answer is kept current.")
record ViewResource(
        @Required @Schema(description = QUALIFIED) String name,

        @Required @Schema(description = "One query.") String query,

        @Schema(description = "New names for the query's first columns.") @Nullable
        List<String> columnNames,

        @Schema(description = RETAIN) @Nullable String retain)
        implements Resource {
    @Override
    public ObjectKind objectKind() {
        return ObjectKind.VIEW;
    }

    @Override
    public List<Command> commands(Fields fields, IfTaken ifTaken) {
        SqlText text = Fragments.query(fields.sql("query", query));
        return List.of(new Command.CreateView(
                fields.qualified("name", name),
                fields.each("columnNames", columnNames, fields::name),
                text.sql(),
                text.offset(),
                fields.retention("retain", retain),
                ifTaken));
    }

    ViewResource {
        columnNames = columnNames == null || columnNames.isEmpty() ? null : columnNames;
    }

    @RestController
    @Tag(name = "views")
    @RequestMapping(path = "/v1/views", produces = MediaType.APPLICATION_JSON_VALUE)
    static final class Routes extends RenamableRoutes<View, ViewResource> {
        Routes(Catalogs catalogs) {
            super(ObjectKind.VIEW, View.class, catalogs);
        }

        @Override
        ViewResource show(View view, Catalog catalog) {
            return new ViewResource(
                    JsonNames.format(view.name()), view.query(), view.columnNames(), Resource.shown(view.retain()));
        }
    }
}
