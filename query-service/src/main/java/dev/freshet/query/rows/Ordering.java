package dev.freshet.query.rows;

import dev.freshet.columns.type.Field;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.render.Quoting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** PostgREST's {@code order} as a SQL clause. */
final class Ordering {
    private static final Map<String, String> NULLS = Map.of("nullsfirst", " NULLS FIRST", "nullslast", " NULLS LAST");
    private static final Map<String, String> DIRECTIONS = Map.of("asc", "", "desc", " DESC");

    private Ordering() {}

    /**
     * The ORDER BY clause with a space before it, or nothing. The key comes after what was asked for.
     *
     * @param compared what to sort by if there is nothing else, so that pages do not depend on which index is read
     */
    static String clause(Target target, String order, List<Field> compared) {
        Map<String, String> terms = new LinkedHashMap<>();
        for (String item : Lists.split(order)) {
            String name = item;
            String modifiers = "";
            for (Map<String, String> words : List.of(NULLS, DIRECTIONS)) {
                int dot = name.lastIndexOf('.');
                String modifier = dot < 0 || target.has(name) ? null : words.get(name.substring(dot + 1));
                if (modifier != null) {
                    name = name.substring(0, dot);
                    modifiers = modifier + modifiers;
                }
            }
            terms.putIfAbsent(target.column(name).name(), modifiers);
        }
        Table table = target.table();
        table.key()
                .forEach(column -> terms.putIfAbsent(table.columns().get(column).name(), ""));
        if (terms.isEmpty()) {
            compared.forEach(column -> terms.put(column.name(), ""));
        }
        StringJoiner clause = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
        terms.forEach((name, modifiers) -> clause.add(Quoting.identifier(name) + modifiers));
        return clause.toString();
    }
}
