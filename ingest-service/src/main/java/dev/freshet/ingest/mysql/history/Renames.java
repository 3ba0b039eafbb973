package dev.freshet.ingest.mysql.history;

import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The server gives tables and columns no ids, so the id of each is the name under which it was first followed. These are
 * the ones that have been renamed since, oldest first.
 */
public record Renames(List<Table> tables, List<Column> columns) {
    static final Renames NONE = new Renames(List.of(), List.of());

    /** A table's id, and its name today. */
    public record Table(String id, TableName name) {}

    /** A column's id, and its name today. */
    public record Column(String tableId, String id, String name) {}

    /** These, and the differences between two namings of one table. */
    public Renames with(UpstreamTable before, UpstreamTable after) {
        List<Table> newTables = new ArrayList<>(tables);
        if (!nameOf(before).equals(nameOf(after))) {
            newTables.removeIf(table -> table.id().equals(after.id()));
            newTables.add(new Table(after.id(), nameOf(after)));
        }
        List<Column> newColumns = new ArrayList<>(columns);
        for (UpstreamColumn column : after.columns()) {
            if (!before.columns().contains(column)) {
                newColumns.removeIf(
                        old -> old.tableId().equals(after.id()) && old.id().equals(column.id()));
                newColumns.add(new Column(after.id(), column.id(), column.name()));
            }
        }
        return new Renames(newTables, newColumns);
    }

    /** A table that was described earlier, under today's names. */
    public UpstreamTable current(UpstreamTable known) {
        TableName name = tables.stream()
                .filter(table -> table.id().equals(known.id()))
                .map(Table::name)
                .findAny()
                .orElse(nameOf(known));
        Map<String, String> names = columnNames(known.id());
        return remake(
                known,
                known.id(),
                name,
                column ->
                        new UpstreamColumn(column.id(), names.getOrDefault(column.id(), column.name()), column.type()));
    }

    /** Gives the ids to a table as the server describes it. */
    public UpstreamTable identify(UpstreamTable described) {
        Map<String, TableName> names = new LinkedHashMap<>();
        tables.forEach(table -> names.put(table.id(), table.name()));
        String id = idOf(described.id(), names, nameOf(described)::equals);
        return identify(described, id, columnNames(id));
    }

    /** Likewise, for one that has the {@link #current} name of a known table, whose ids then come first. */
    public UpstreamTable identify(UpstreamTable described, UpstreamTable known) {
        Map<String, String> names = columnNames(known.id());
        for (UpstreamColumn column : known.columns()) {
            if (!names.containsKey(column.id())) {
                names.put(column.id(), column.name());
            }
        }
        return identify(described, known.id(), names);
    }

    private static UpstreamTable identify(UpstreamTable described, String id, Map<String, String> columnNames) {
        return remake(
                described,
                id,
                nameOf(described),
                column -> new UpstreamColumn(
                        idOf(column.id(), columnNames, column.name()::equalsIgnoreCase), column.name(), column.type()));
    }

    /** The last id to have got a name. Failing that a new one: no name ends in a space. */
    private static <N> String idOf(String natural, Map<String, N> names, Predicate<N> isItsName) {
        String id = natural;
        while (names.containsKey(id)) {
            id += " ";
        }
        for (Map.Entry<String, N> entry : names.entrySet()) {
            id = isItsName.test(entry.getValue()) ? entry.getKey() : id;
        }
        return id;
    }

    private Map<String, String> columnNames(String tableId) {
        Map<String, String> names = new LinkedHashMap<>();
        columns.stream()
                .filter(column -> column.tableId().equals(tableId))
                .forEach(column -> names.put(column.id(), column.name()));
        return names;
    }

    private static UpstreamTable remake(
            UpstreamTable table, String id, TableName name, UnaryOperator<UpstreamColumn> column) {
        return new UpstreamTable(
                id,
                name.schema(),
                name.name(),
                table.columns().stream().map(column).toList(),
                table.key(),
                table.origin());
    }

    private static TableName nameOf(UpstreamTable table) {
        return new TableName(table.schema(), table.name());
    }
}
