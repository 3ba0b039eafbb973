package dev.freshet.query.rows;

import dev.freshet.columns.type.Field;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.render.Quoting;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows and columns of a relation a request wants.
 *
 * @param filters by column, whose name may have {@code where.} before it
 */
public record Selection(
        String relation, String select, @Nullable KeyspaceRange keyRange, Map<String, List<String>> filters) {
    private static final String FILTER_PREFIX = "where.";

    public static Selection of(
            String relation, @Nullable String select, @Nullable String keyRange, Map<String, List<String>> filters) {
        return new Selection(
                relation,
                select == null || select.isEmpty() ? "*" : select,
                keyRange == null ? null : KeyspaceRange.parse(keyRange),
                new TreeMap<>(filters));
    }

    public Table table(Names names) {
        return Target.find(names, relation).table();
    }

    /** The query for all of it, with the values written out, as a plan that is maintained needs them. */
    public String sql(Names names) {
        return sql(Target.find(names, relation), Filters.withLiterals());
    }

    /** The query for all of it, whose conditions are added to {@code where}. */
    String sql(Target target, Filters where) {
        filters.forEach((name, values) -> {
            Field column =
                    target.column(name.startsWith(FILTER_PREFIX) ? name.substring(FILTER_PREFIX.length()) : name);
            values.forEach(value -> where.add(column, value));
        });
        if (keyRange != null) {
            keyRange.restrict(target.table(), where);
        }
        return "SELECT " + columns(target) + " FROM "
                + Quoting.name(target.table().name()) + where.clause();
    }

    private String columns(Target target) {
        if (select.equals("*")) {
            // To spell the columns out would name them, and an alias may skip a member for that.
            return select;
        }
        return Lists.split(select).stream()
                .flatMap(item -> item.equals("*") ? target.table().columns().stream() : Stream.of(target.column(item)))
                .map(column -> Quoting.identifier(column.name()))
                .distinct()
                .collect(Collectors.joining(", "));
    }
}
