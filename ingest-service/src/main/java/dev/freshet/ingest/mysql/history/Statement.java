package dev.freshet.ingest.mysql.history;

import dev.freshet.ingest.mysql.binlog.Query;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A statement of the binlog, and what it does to a followed table. */
public final class Statement {
    private static final String[] WRITES = {"INSERT", "UPDATE", "DELETE", "REPLACE", "LOAD", "WITH", "DO", "CALL"};

    private final Query query;
    private final boolean foldsNames;
    private final List<Token> tokens;
    private final Set<String> mentioned = new HashSet<>();

    public Statement(Query query, boolean foldsNames) {
        this.query = query;
        this.foldsNames = foldsNames;
        Words words = new Words(Lexer.split(query));
        if (words.take("SET STATEMENT")) {
            words.skipPast("FOR");
        }
        tokens = words.rest();
        Deque<Token> unseen = new ArrayDeque<>(tokens);
        while (!unseen.isEmpty()) {
            Token token = unseen.pop();
            unseen.addAll(token.inner());
            mentioned.add(token.text().toLowerCase(Locale.ROOT));
        }
    }

    /** The name in a statement that sets a savepoint or goes back to one. */
    public static String savepoint(Query query) {
        List<Token> tokens = Lexer.split(query);
        return tokens.get(tokens.size() - 1).text().toLowerCase(Locale.ROOT);
    }

    /** Whether {@link #applyTo} and {@link #truncates} need to be asked about a table. */
    public boolean mayConcern(TableName table) {
        return mentions(table.name()) || mentions(table.schema()) || isWrite();
    }

    public boolean truncates(TableName table) {
        Words words = new Words(tokens);
        return words.take("TRUNCATE TABLE", "TRUNCATE") && is(words, table);
    }

    /**
     * A table's layout after this statement.
     *
     * @throws Unfollowable if its mirror would not stay equal to it
     */
    public Layout applyTo(Layout layout) {
        TableName table = layout.table();
        Words words = new Words(tokens);
        if (isWrite()) {
            // It can reach a table that it does not name, through a trigger or a view.
            if (mentions(table.name())
                    || mentions(table.schema())
                    || query.database().equalsIgnoreCase(table.schema())) {
                throw new Unfollowable("a write in its database was logged as a statement, without its rows;"
                        + " every session needs binlog_format = ROW");
            }
        } else if (words.take(
                "DROP DATABASE", "DROP SCHEMA", "CREATE OR REPLACE DATABASE", "CREATE OR REPLACE SCHEMA")) {
            words.take("IF EXISTS");
            if (is(new TableName(words.name(), table.name()), table)) {
                throw new Unfollowable("its database was dropped");
            }
        } else if (mentions(table.name())) {
            if (query.failed()) {
                throw new Unfollowable("a statement on it failed halfway");
            }
            Layout next = define(words, layout);
            if (query.usedTemporaryTable() && (!next.equals(layout) || truncates(table))) {
                throw new Unfollowable("a statement may have meant a temporary table of its name");
            }
            return next;
        }
        return layout;
    }

    private Layout define(Words words, Layout layout) {
        TableName table = layout.table();
        if (words.take("DROP TABLE", "DROP TABLES", "CREATE OR REPLACE TABLE", "CREATE OR REPLACE SEQUENCE")) {
            words.take("IF EXISTS");
            if (words.items().stream().anyMatch(item -> is(item, table))) {
                throw new Unfollowable("it was dropped");
            }
        } else if (words.take("RENAME TABLE", "RENAME TABLES")) {
            words.take("IF EXISTS");
            return layout.renamed(rename(words.items(), table));
        } else if (words.take("CREATE TABLE")) {
            if (!words.take("IF NOT EXISTS") && is(words, table)) {
                throw new Unfollowable("it was made anew");
            }
        } else if (words.take("DROP INDEX") || (words.take("CREATE OR REPLACE") && words.skipPast("INDEX"))) {
            words.take("IF EXISTS");
            String index = words.name();
            if (words.skipPast("ON") && is(words, table)) {
                layout.checkWithout(index);
            }
        } else if (words.take("ALTER")) {
            return alter(words, layout);
        }
        return layout;
    }

    private Layout alter(Words words, Layout layout) {
        words.take("ONLINE");
        boolean ignoring = words.take("IGNORE");
        words.take("ONLINE");
        if (!words.take("TABLE")) {
            return layout;
        }
        words.take("IF EXISTS");
        if (!is(words, layout.table())) {
            if ((words.skipPast("WITH TABLE") || words.skipPast("CONVERT TABLE")) && is(words, layout.table())) {
                throw new Unfollowable("its rows were moved to a partition of another table");
            }
            return layout;
        }
        if (ignoring) {
            throw new Unfollowable("ALTER IGNORE may have deleted rows, which the binlog does not show");
        }
        return new Alteration(layout, query.database(), foldsNames).apply(words);
    }

    /** A name that passes to another table in the same statement, as online schema tools do it, is what we follow. */
    private TableName rename(List<Words> steps, TableName table) {
        TableName current = table;
        boolean replaced = false;
        for (Words step : steps) {
            boolean moves = is(step, current);
            step.take("TO");
            TableName target = step.table(query.database()).folded(foldsNames);
            if (moves) {
                current = target;
            }
            replaced |= !moves && is(target, table);
        }
        if (replaced && !is(current, table)) {
            throw new Unfollowable("another table took its place");
        }
        return current;
    }

    private boolean isWrite() {
        Words words = new Words(tokens);
        // A stored function that writes is logged as a SELECT.
        return words.startsWith(WRITES) || words.startsWith("SELECT");
    }

    private boolean mentions(String name) {
        return mentioned.contains(name.toLowerCase(Locale.ROOT));
    }

    /** Reads a table's name, and compares it. */
    private boolean is(Words words, TableName table) {
        return is(words.table(query.database()), table);
    }

    private boolean is(TableName named, TableName table) {
        return named.folded(foldsNames).equals(table.folded(foldsNames));
    }
}
