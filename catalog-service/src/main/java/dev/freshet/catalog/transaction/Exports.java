package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.Transformation;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.export.SelectionBinder;
import java.util.List;
import java.util.function.UnaryOperator;

/** Turns an upstream table into a subsource and its mirror. */
final class Exports {
    private Exports() {}

    /** Defines a subsource, under a name that is free or that of the one to replace. */
    static void add(Draft draft, Source source, UpstreamTable table, Command.CreateSubsource command) {
        SelectionBinder.Bound bound = SelectionBinder.bind(table, command.columns(), command.where());
        Transformation plugin = command.transformation();
        List<Field> columns =
                plugin == null ? bound.columns() : SelectionBinder.bindReturns(plugin.returns(), bound.columns());
        checkPartitionBy(command, columns);
        bound.notices().forEach(draft::notice);
        Catalog before = draft.catalog();
        Mirror mirror = Mirrors.holding(draft, source, table, bound.read());
        Enums.catchUp(draft, before, mirror);
        List<String> read = bound.read().stream().map(UpstreamColumn::id).toList();
        boolean keyIsPrimary = plugin == null
                && !bound.key().isEmpty()
                && bound.key().stream()
                        .map(column -> bound.columns().get(column).type())
                        .toList()
                        .equals(table.key().stream()
                                .map(column -> table.columns().get(column).type())
                                .toList());
        UnaryOperator<Type> pinned = Enums.asPinned(draft.catalog(), source.id());
        draft.define(
                command.name(),
                command.retain(),
                id -> new Subsource(
                                id,
                                command.name(),
                                source.id(),
                                mirror.id(),
                                columns,
                                read,
                                plugin == null ? bound.key() : List.of(),
                                keyIsPrimary,
                                bound.selection(),
                                plugin == null
                                        ? null
                                        : new PluginCall(plugin.plugin(), plugin.parameters(), bound.columns()),
                                command.options().decodedAs(table.decoding()),
                                Retention.DEFAULT,
                                null)
                        .retyped(pinned));
    }

    private static void checkPartitionBy(Command.CreateSubsource command, List<Field> columns) {
        String column = command.options().partitionBy();
        List<String> names = columns.stream().map(Field::name).toList();
        if (column != null && !names.contains(column)) {
            throw new FreshetException(
                            ErrorCode.UNKNOWN_NAME,
                            "partition_by names the column \"" + column + "\", which \"" + command.name()
                                    + "\" does not have")
                    .withHint("Its columns are: " + String.join(", ", names) + ".");
        }
    }

    static String describe(UpstreamTable table) {
        return "upstream table \"" + table.qualifiedName() + "\"";
    }
}
