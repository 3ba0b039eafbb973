package dev.freshet.launcher.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A followed table {@code item} that seeded random transactions change, and PostgreSQL's answer to a query after each of
 * them. An answer is a sorted list of rows, each the text of a list of its values.
 */
public final class Churn {
    private final String schema;
    private final TestDatabase upstream;
    private final Random random = new Random(7);
    private final Map<String, List<List<String>>> answers = new HashMap<>();

    public Churn(String schema) {
        this.schema = schema;
        upstream = SharedServer.follow(schema, """
                CREATE TABLE item (id int PRIMARY KEY, kind text, price numeric(8,2));
                INSERT INTO item SELECT n, 'kind ' || n % 5, n FROM generate_series(1, 200) n""");
    }

    public TestDatabase upstream() {
        return upstream;
    }

    /** Forgets the answers so far, and keeps those of these queries from now on. */
    public synchronized void record(String... queries) {
        answers.clear();
        for (String query : queries) {
            answers.put(query, new ArrayList<>(List.of(answer(query))));
        }
    }

    /** Each transaction inserts, updates and deletes, and moves rows between kinds. */
    public synchronized void commit(int transactions) {
        for (int count = 0; count < transactions; count++) {
            // Through the connection that is kept for queries, since a new one costs more than the change.
            upstream.rows("""
                    WITH gone AS (DELETE FROM %1$s.item WHERE id %% 40 = %2$d)
                    INSERT INTO %1$s.item SELECT n, nullif('kind ' || (n + %3$d) %% 5, 'kind 0'), %3$d / 100.0
                    FROM generate_series(%4$d, 240, 7) n WHERE n %% 40 <> %2$d
                    ON CONFLICT (id) DO UPDATE SET kind = excluded.kind, price = excluded.price RETURNING id""".formatted(schema, random.nextInt(40), random.nextInt(100_000), random.nextInt(7)));
            answers.forEach((query, history) -> history.add(answer(query)));
        }
    }

    /** What was seen must be PostgreSQL's answers, in their order and up to the last. Some may be skipped or repeated. */
    public synchronized void assertFollowed(String query, List<List<String>> seen) {
        List<List<String>> history = answers.get(query);
        for (List<String> state : seen) {
            assertThat(history)
                    .as("the answers to %s that are still to come", query)
                    .contains(state);
            history = history.subList(history.indexOf(state), history.size());
        }
        assertThat(seen).last().isEqualTo(answer(query));
    }

    public List<String> answer(String query) {
        return upstream.rows(query).stream().map(List::toString).sorted().toList();
    }
}
