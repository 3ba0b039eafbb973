package dev.freshet.sql.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.run.Dataflow;
import dev.freshet.dataflow.run.Read;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A view that filters by time holds, at each time, what a read of its query gives then. */
class TemporalFiltersTest {
    private static final long START = Instant.parse("2024-01-28T00:00:00Z").toEpochMilli() * 1_000;
    private static final long STEP = Duration.ofHours(12).toNanos() / 1_000;
    private static final String EVENTS = """
            SELECT id FROM (VALUES (1, timestamptz '2024-01-31 12:00Z', timestamptz '2024-02-03Z'), (2, '2024-02-01Z', NULL),
              (3, NULL, '2024-02-02Z'), (4, NULL, NULL), (5, '2024-02-29Z', '2024-02-10Z')) events(id, starts, ends) WHERE\s""";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "starts > now() - interval '1 day'",
                "now() BETWEEN starts AND ends",
                "now() NOT BETWEEN starts AND ends",
                "starts::date = current_date",
                "starts::date <> current_date",
                "NOT (starts > now())",
                "ends IS NULL OR ends > now()",
                "id = 4 OR (starts < now() AND id > 1) OR (ends > now() AND starts >= now() + interval '2 days')",
                "now() - starts < interval '1 month 12 hours'",
                "interval '36 hours' >= ends - now()",
                "current_date - starts::date BETWEEN 1 AND 3",
                "id IN (SELECT n FROM generate_series(1, 3) n WHERE timestamptz '2024-02-01Z' + n * interval '1 day' > now())"
            })
    void viewFollowsTheClock(String condition) {
        Plan read = Shop.read(EVENTS + condition).plan();
        Plan view = Shop.view(EVENTS + condition).plan();
        Dataflow dataflow = new Dataflow(view, RowOrder.of(view.types(), List.of()), Map.of(), Supervisor.NONE);
        Map<Long, Long> held = new HashMap<>();
        Set<Map<Long, Long>> answers = new HashSet<>();
        for (int step = 0; step < 140; step++) {
            long time = START + step * STEP;
            Delta change = step == 0 ? dataflow.start(Map.of(), time) : dataflow.step(Map.of(), time);
            change.rows().batches().forEach(batch -> add(batch, held));
            Map<Long, Long> expected = new HashMap<>();
            Read.run(read, Map.of(), List.of(), time, Supervisor.NONE).forEachRemaining(batch -> add(batch, expected));
            assertThat(held).as("after %d steps", step).isEqualTo(expected);
            answers.add(expected);
        }
        assertThat(answers).hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT now() FROM orders",
                "SELECT id FROM orders WHERE extract(hour FROM now()) = id",
                "SELECT id FROM orders WHERE now() - placed < id * interval '1 month'",
                "SELECT count(*) FILTER (WHERE placed > now()) FROM orders",
                "SELECT c.id FROM customers c FULL JOIN orders ON customer_id = c.id AND placed > now()"
            })
    void otherUsesAreRefused(String query) {
        assertThatThrownBy(() -> Shop.view(query))
                .isInstanceOf(FreshetException.class)
                .hasMessageContainingAll("now()", "not supported", "view");
    }

    private static void add(Batch batch, Map<Long, Long> copies) {
        for (int row = 0; row < batch.size(); row++) {
            copies.merge(((LongColumn) batch.column(0)).get(row), batch.diff(row), Long::sum);
        }
        copies.values().removeIf(count -> count == 0);
    }
}
