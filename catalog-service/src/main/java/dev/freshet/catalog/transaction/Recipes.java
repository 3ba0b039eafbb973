package dev.freshet.catalog.transaction;

import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Selection;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.ColumnExport;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectName;
import dev.freshet.model.command.SqlText;
import dev.freshet.model.command.Transformation;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.parse.RowTerms;
import dev.freshet.sql.render.CommandText;
import dev.freshet.sql.render.Quoting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code SHOW CREATE}: statements that rebuild objects as they are, whatever their upstream has gained since. */
public final class Recipes {
    private static final Comparator<ObjectName> BY_KIND_AND_NAME =
            Comparator.comparing(ObjectName::kind).thenComparing(ObjectName::toString);

    private final Catalog catalog;

    public Recipes(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Everything but the secrets, each after all that it needs. Otherwise by kind and name, so that history leaves no mark. */
    List<String> all() {
        Set<CatalogObject> ordered = new LinkedHashSet<>();
        inOrder(catalog.all(CatalogObject.class).stream()).forEach(object -> addWithNeeds(object, ordered));
        return render(List.copyOf(ordered));
    }

    private void addWithNeeds(CatalogObject object, Set<CatalogObject> ordered) {
        if (!ordered.contains(object)) {
            inOrder(Stream.concat(
                            object.dependencies().stream().map(id -> catalog.get(CatalogObject.class, id)),
                            References.of(object).stream().flatMap(name -> References.resolve(catalog, name).stream())))
                    .forEach(needed -> addWithNeeds(needed, ordered));
            ordered.add(object);
        }
    }

    private static <T extends CatalogObject> List<T> inOrder(Stream<T> objects) {
        return objects.filter(object -> !(object instanceof Mirror))
                .sorted(Comparator.comparing(ObjectNames::of, BY_KIND_AND_NAME))
                .toList();
    }

    /** One object. A source comes with its subsources, as it did when it was made. */
    List<String> of(CatalogObject object) {
        List<CatalogObject> objects = new ArrayList<>(List.of(object));
        objects.addAll(inOrder(catalog.subsourcesOf(object.id()).stream()));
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
            return List.of(new Command.CreateView(
                    view.name(),
                    view.columnNames(),
                    view.query(),
                    0,
                    view.retain().stated(),
                    view.runner(),
                    IfTaken.FAIL));
        } else if (object instanceof Alias alias) {
            return List.of(new Command.CreateAlias(alias.name(), alias.target(), IfTaken.FAIL));
        } else if (object instanceof Hold hold) {
            // Its time is state, like a relation's rows: no other server, and no later day, could hold it.
            return List.of(new Command.CreateHold(hold.name(), hold.names(catalog), null, IfTaken.FAIL));
        } else if (object instanceof Index index) {
            Relation relation = catalog.get(Relation.class, index.relationId());
            List<String> columns = Indexes.columnNames(index, relation);
            return List.of(new Command.CreateIndex(index.name().name(), relation.name(), columns, IfTaken.FAIL));
        }
        return List.of();
    }

    private List<Command> source(Source source) {
        Command create = new Command.CreateSource(
                source.name(),
                source.kind(),
                source.url(),
                source.optionsIn(catalog).map(Secret::name),
                false,
                List.of(),
                null,
                IfTaken.FAIL);
        return source.paused() ? List.of(create, new Command.SetSourcePaused(source.name(), true)) : List.of(create);
    }

    /** A subsource's definition, with its columns and their types spelled out. */
    public Command.CreateSubsource subsource(Subsource subsource) {
        UpstreamTable table = catalog.get(Mirror.class, subsource.mirrorId()).table();
        Map<String, UpstreamColumn> upstream =
                table.readable().stream().collect(Collectors.toMap(UpstreamColumn::id, column -> column));
        Selection selection = subsource.selection();
        Map<String, String> spellings = new HashMap<>();
        for (String id : subsource.operandColumns()) {
            Field operand = selection.operands().get(spellings.size());
            UpstreamColumn now = Objects.requireNonNull(upstream.get(id));
            boolean retyped = !now.type().toString().equals(operand.type().toString());
            spellings.put(operand.name(), retyped ? "(" + pinned(now, operand) + ")" : Quoting.identifier(now.name()));
        }
        List<ColumnExport> columns = new ArrayList<>();
        for (Field column : subsource.selected()) {
            String formula = selection.formulas().get(columns.size());
            if (formula == null) {
                UpstreamColumn shown =
                        subsource.shownColumn(columns.size()).map(upstream::get).orElseThrow();
                columns.add(new ColumnExport(
                        SqlText.of(pinned(shown, column)), shown.name().equals(column.name()) ? null : column.name()));
            } else {
                columns.add(new ColumnExport(respelled(formula, spellings), column.name()));
            }
        }
        PluginCall call = subsource.plugin();
        return new Command.CreateSubsource(
                subsource.name(),
                catalog.get(Source.class, subsource.sourceId()).name(),
                TableNames.of(table),
                columns,
                selection.filter() == null ? null : respelled(selection.filter(), spellings),
                call == null ? null : new Transformation(call.plugin(), call.parameters(), subsource.columns()),
                subsource.options(),
                subsource.retain().stated(),
                IfTaken.FAIL);
    }

    private static String pinned(UpstreamColumn column, Field as) {
        return Quoting.identifier(column.name()) + "::" + as.type();
    }

    private static SqlText respelled(String sql, Map<String, String> spellings) {
        return SqlText.of(
                RowTerms.parse(SqlText.of(sql)).respelled(name -> Objects.requireNonNull(spellings.get(name))));
    }
}
