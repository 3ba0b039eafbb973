package dev.freshet.sql.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.freshet.columns.sort.Run;
import dev.freshet.model.catalog.View;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The TPC-H queries give PostgreSQL's answers, as reads and as views, once loaded and after each round of changes. */
class TpchTest {
    private final List<Script.Entry> queries = script("queries");
    private final List<Warehouse> warehouses = List.of(
            new Warehouse("with foreign-key indexes", Tpch.INDEXED, true),
            new Warehouse("with primary keys alone", Tpch.INDEXED.withoutIndexes(), true),
            new Warehouse("with no shared index, and partitioned", Tpch.INDEXED, false));
    private final Map<Script.Entry, Set<Answer>> answersSeen = new HashMap<>();

    @Test
    void answersAreThoseOfPostgres() {
        try (Postgres postgres = new Postgres(Tpch.INDEXED.tables())) {
            Tpch.load(postgres);
            compare(postgres, "loading");
            for (Script.Entry change : script("changes")) {
                postgres.execute(change.sql());
                compare(postgres, change.place());
            }
        }
        assertThat(queries).hasSize(22);
        assertThat(queries.stream()
                        .filter(query -> answersSeen.get(query).size() == 1)
                        .map(Script.Entry::place))
                .as("queries whose answers no change reached")
                .isEmpty();
    }

    private void compare(Postgres postgres, String after) {
        Map<Long, Run> rows = postgres.rows();
        warehouses.forEach(warehouse -> warehouse.engine.advanceTo(rows));
        assertAll(queries.stream().map(query -> () -> {
            Answer expected = postgres.answer(query.sql());
            answersSeen.computeIfAbsent(query, first -> new HashSet<>()).add(expected);
            warehouses.forEach(warehouse -> warehouse.check(query, expected, after));
        }));
    }

    private static List<Script.Entry> script(String name) {
        try {
            return Script.read(
                    Path.of(TpchTest.class.getResource("/tpch/" + name + ".sql").toURI()));
        } catch (IOException | URISyntaxException unreadable) {
            throw new IllegalStateException(unreadable);
        }
    }

    /** The tables under one choice of indexes, with a view of each query. */
    private static final class Warehouse {
        private final String description;
        private final Tpch names;
        private final boolean shares;
        private final Engine engine;
        private final Map<Script.Entry, Engine.View> views = new HashMap<>();

        Warehouse(String description, Tpch names, boolean shares) {
            this.shares = shares;
            this.description = description;
            this.names = names;
            this.engine = new Engine(names.tables());
        }

        void check(Script.Entry query, Answer expected, String after) {
            String what = query.place() + " " + description + ", after " + after;
            PlannedQuery read = Planner.planRead(Statements.parseQuery(query.sql(), 0), names);
            engine.read(read, List.of()).assertSameAs(expected, true, "a read of " + what);
            if (views.containsKey(query)) {
                views.get(query).step();
            } else {
                views.put(query, engine.new View(Engine.planView(query.sql(), names), shares));
            }
            views.get(query).answer().assertSameAs(expected, false, "a view of " + what);
        }
    }
}
