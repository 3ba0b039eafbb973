package dev.freshet.catalog.transaction;

import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.ColumnExport;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.render.CommandText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** {@code SHOW CREATE}: statements that rebuild objects as they are, whatever their upstream has gained since. */
final class Recipes {
    private final Catalog catalog;

    Recipes(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Everything but the secrets. An object is younger than all that it needs, so the order of ids will do. */
    List<String> all() {
        return render(catalog.all(CatalogObject.class));
    }

    /** One object. A source comes with its subsources, as it did when it was made. */
    List<String> of(CatalogObject object) {
        List<CatalogObject> objects = new ArrayList<>(List.of(object));
        objects.addAll(catalog.dependents(Subsource.class, object.id()));
        return render(objects);
    }

    private List<String> render(List<CatalogObject> objects) {
        return objects.stream()
                .flatMap(object -> commands(object).stream())
                .map(CommandText::render)
                .toList();
    }

    private List<Command> commands(CatalogObject object) {
        if (object instanceof Schema schema) {
            return List.of(new Command.CreateSchema(schema.name(), IfTaken.FAIL));
        } else if (object instanceof Source source) {
            return source(source);
        } else if (object instanceof Subsource subsource) {
            return List.of(subsource(subsource));
        } else if (object instanceof View view) {

            return List.of(new Command.CreateView(view.name(), view.columnNames(), view.query(), 0, IfTaken.FAIL));
        } else if (object instanceof Index index) {
            Relation relation = catalog.get(Relation.class, index.relationId());
            List<String> columns = Indexes.columnNames(index, relation);
            return List.of(new Command.CreateIndex(index.name().name(), relation.name(), columns, IfTaken.FAIL));
        }
        return List.of();
    }

    private List<Command> source(Source source) {
        Long secretId = source.passwordSecretId();
        String secret =
                secretId == null ? null : catalog.get(Secret.class, secretId).name();
        Command create = new Command.CreateSource(
                source.name(),
                source.kind(),
                source.url(),
                secret,
                source.publication(),
                false,
                List.of(),
                null,
                IfTaken.FAIL);
        return source.paused() ? List.of(create, new Command.SetSourcePaused(source.name(), true)) : List.of(create);
    }

    private Command subsource(Subsource subsource) {
        UpstreamTable table = catalog.get(Mirror.class, subsource.mirrorId()).table();
        Map<String, String> upstreamNames =
                table.columns().stream().collect(Collectors.toMap(UpstreamColumn::id, UpstreamColumn::name));
        List<ColumnExport> columns = new ArrayList<>();
        for (int i = 0; i < subsource.columns().size(); i++) {
            Field column = subsource.columns().get(i);
            String upstreamName = Objects.requireNonNull(
                    upstreamNames.get(subsource.upstreamColumns().get(i)));
            columns.add(new ColumnExport(upstreamName, column.type(), column.name()));
        }
        return new Command.CreateSubsource(
                subsource.name(),
                catalog.get(Source.class, subsource.sourceId()).name(),
                new QualifiedName(table.schema(), table.name()),
                columns,
                IfTaken.FAIL);
    }
}
