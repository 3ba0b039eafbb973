package dev.freshet.catalog.rest;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.View;
import dev.freshet.model.catalog.ViewRunner;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.SqlText;
import dev.freshet.sql.parse.Fragments;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Objects;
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

        @Schema(description = RETAIN) @Nullable String retain,

        @Schema(
                description = "Where its operators run. The default is local.",
                title = "Runner",
                allowableValues = {"local", "flink"})
        @Nullable
        String runner,

        @Schema(
                description = "For flink, how many subtasks share the work. The default is 1.",
                minimum = "1",
                maximum = "" + ViewRunner.MAX_PARALLELISM)
        @Nullable
        Integer parallelism)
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
                runner(fields),
                ifTaken));
    }

    private ViewRunner runner(Fields fields) {
        ViewRunner.Kind kind = fields.choice("runner", runner, ViewRunner.Kind.LOCAL);
        fields.onlyIf(kind == ViewRunner.Kind.FLINK, "parallelism", parallelism, "when the runner is flink");
        int subtasks = Objects.requireNonNullElse(parallelism, 1);
        if (subtasks < 1 || subtasks > ViewRunner.MAX_PARALLELISM) {
            throw fields.invalid("parallelism", "must be from 1 to " + ViewRunner.MAX_PARALLELISM);
        }
        return new ViewRunner(kind, subtasks);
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
            ViewRunner runner = view.runner();
            return new ViewResource(
                    JsonNames.format(view.name()),
                    view.query(),
                    view.columnNames(),
                    Resource.shown(view.retain()),
                    runner.onFlink() ? Fields.spell(runner.kind()) : null,
                    runner.onFlink() ? runner.parallelism() : null);
        }
    }
}
