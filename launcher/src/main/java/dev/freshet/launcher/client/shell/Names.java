package dev.freshet.launcher.client.shell;

import dev.freshet.columns.error.FreshetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The server's names, spelled as SQL needs them. Each kind is fetched when it is first wanted. */
public final class Names {
    /** One part of a qualified name. */
    static final String PART = "(?:\"(?:[^\"]++|\"\")*+\"|[\\p{L}_][\\p{L}\\d_$]*+)";

    private static final String DEFAULT_SCHEMA = "public";
    private static final List<String> SYSTEM_RELATIONS = List.of(
            "alias_history",
            "aliases",
            "columns",
            "commands",
            "dependencies",
            "errors",
            "holds",
            "plugins",
            "relations",
            "sources");

    private final Function<String, List<List<@Nullable String>>> server;
    private final Map<String, List<List<@Nullable String>>> answers = new HashMap<>();

    /** The function gives a query's rows. */
    public Names(Function<String, List<List<@Nullable String>>> server) {
        this.server = server;
    }

    /** The condition on {@code freshet.columns} that picks the relation whose name was typed. */
    public static String matching(String typed) {
        List<String> parts = new ArrayList<>(List.of(DEFAULT_SCHEMA));
        Pattern.compile(PART).matcher(typed).results().forEach(part -> parts.add(unquoted(part.group())));
        return "\"schema\" = " + literal(parts.get(Math.max(0, parts.size() - 2))) + " AND relation = "
                + literal(parts.get(parts.size() - 1));
    }

    /** Called when the catalog may have changed. */
    public void forget() {
        answers.clear();
    }

    /** The columns of each relation. One in the default schema is there both with and without it. */
    Map<String, List<String>> relations() {
        Map<String, List<String>> relations = new LinkedHashMap<>();
        for (List<@Nullable String> row :
                rows("SELECT quote_ident(\"schema\"), quote_ident(relation), quote_ident(name) FROM freshet.columns")) {
            List<String> columns = relations.computeIfAbsent(row.get(0) + "." + row.get(1), name -> new ArrayList<>());
            columns.add(String.valueOf(row.get(2)));
            if (DEFAULT_SCHEMA.equals(row.get(0))) {
                relations.put(String.valueOf(row.get(1)), columns);
            }
        }
        SYSTEM_RELATIONS.forEach(name -> relations.putIfAbsent("freshet." + name, List.of()));
        return relations;
    }

    List<String> sources() {
        return firstColumn("SELECT quote_ident(name) FROM freshet.sources");
    }

    List<String> holds() {
        return firstColumn("SELECT quote_ident(name) FROM freshet.holds WHERE kind = 'named'");
    }

    private List<String> firstColumn(String query) {
        return rows(query).stream().map(row -> String.valueOf(row.get(0))).toList();
    }

    private List<List<@Nullable String>> rows(String query) {
        try {
            return answers.computeIfAbsent(query, server);
        } catch (FreshetException e) {
            // A message would land amid what is being typed. The next statement will meet the same failure.
            return List.of();
        }
    }

    private static String unquoted(String part) {
        return part.startsWith("\"")
                ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
                : part.toLowerCase(Locale.ROOT);
    }

    private static String literal(String value) {
        return "'" + value.replace("'", "''") + "'";
    }
}
