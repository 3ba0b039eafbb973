package dev.freshet.sql.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.Run;
import dev.freshet.model.catalog.View;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import dev.freshet.sql.random.RandomQuery;
import dev.freshet.sql.random.RandomTables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Takes random queries through random changes, and compares reads and views with PostgreSQL. The system properties {@code
 * plans} and {@code seed} say how many, and the seed of the first; each of the others has the next number.
 */
class RandomQueriesTest {
    private static final int PLANS = Integer.getInteger("plans", 300);
    private static final long FIRST_SEED = Long.getLong("seed", 0);
    /** Consecutive seeds share their tables and changes, so that PostgreSQL can answer them together. */
    private static final int PLANS_PER_HISTORY = 25;

    private static final int CHANGES = 4;
    private static final int SHOWN_OF_A_KIND = 2;

    private record State(Map<Long, Run> rows, List<Postgres.Reply> replies) {}

    /** Of those of a kind, the ones with the shortest queries are shown, as the easiest to study. */
    private record Difference(String kind, int length, String report) {}

    private final List<Difference> differences = new ArrayList<>();
    private int refused;
    private int withRows;

    @Test
    void readsAndViewsAgreeWithPostgres() {
        try (Postgres postgres = new Postgres(new RandomTables(0).tables())) {
            LongStream.range(FIRST_SEED, FIRST_SEED + PLANS)
                    .boxed()
                    .collect(Collectors.groupingBy(
                            seed -> Math.floorDiv(seed, PLANS_PER_HISTORY), TreeMap::new, Collectors.toList()))
                    .forEach((history, seeds) -> compare(postgres, new RandomTables(history), seeds));
        }
        String summary = "%d plans: %d differ, PostgreSQL refused %d, and %d had rows"
                .formatted(PLANS, differences.size(), refused, withRows);
        System.out.println(summary);
        Map<String, Integer> seen = new TreeMap<>();
        differences.sort(Comparator.comparingInt(Difference::length));
        List<String> reports = new ArrayList<>();
        for (Difference difference : differences) {
            if (seen.merge(difference.kind, 1, Integer::sum) <= SHOWN_OF_A_KIND) {
                reports.add(difference.report);
            }
        }
        assertThat(reports).as("%s; %s", summary, seen).isEmpty();
        assertThat(refused).as(summary).isLessThanOrEqualTo(1 + PLANS / 50);
        assertThat(withRows).as(summary).isGreaterThanOrEqualTo(PLANS / 2);
    }

    private void compare(Postgres postgres, RandomTables tables, List<Long> seeds) {
        List<RandomQuery.Text> queries = seeds.stream().map(RandomQuery::of).toList();
        List<String> texts = queries.stream().map(RandomQuery.Text::sql).toList();
        List<State> history = new ArrayList<>();
        for (int step = 0; step <= CHANGES; step++) {
            List<Postgres.Reply> replies = postgres.replies(step == 0 ? tables.load() : tables.change(), texts);
            history.add(new State(postgres.rows(), replies));
        }
        for (int index = 0; index < seeds.size(); index++) {
            int position = index;
            List<Postgres.Reply> replies =
                    history.stream().map(state -> state.replies.get(position)).toList();
            if (replies.stream().anyMatch(Postgres.Reply::isUnsupported)) {
                refused++;
                continue;
            }
            withRows += replies.stream().anyMatch(reply -> !reply.rows().isEmpty()) ? 1 : 0;
            Trial trial = new Trial(tables, queries.get(index));
            try {
                for (int step = 0; step < replies.size(); step++) {
                    assertThat(replies.get(step).error())
                            .as("PostgreSQL's error")
                            .isNull();
                    trial.check(
                            history.get(step).rows,
                            new Answer(
                                    postgres.columns(texts.get(index)),
                                    replies.get(step).rows()));
                }
            } catch (AssertionError | RuntimeException failure) {
                String message = failure.toString().replaceAll("\\s+", " ");
                differences.add(new Difference(
                        message.substring(0, Math.min(70, message.length())),
                        texts.get(index).length(),
                        trial.report(seeds.get(index), failure)));
            }
        }
    }

    /** One query as a read, and as views that start at different times, with and without shared indexes. */
    private static final class Trial {
        private final RandomTables tables;
        private final RandomQuery.Text query;
        private final Engine engine;
        private final List<Engine.View> views = new ArrayList<>();
        private final List<Map<Long, Run>> states = new ArrayList<>();
        private PlannedQuery read;
        private PlannedQuery view;

        Trial(RandomTables tables, RandomQuery.Text query) {
            this.tables = tables;
            this.query = query;
            this.engine = new Engine(tables.tables());
        }

        void check(Map<Long, Run> rows, Answer expected) {
            if (states.isEmpty()) {
                read = Planner.planRead(Statements.parseQuery(query.sql(), 0), tables);
                view = Engine.planView(query.sql(), tables);
                views.add(engine.new View(view, true));
            }
            states.add(rows);
            engine.advanceTo(rows);
            engine.read(read, List.of()).assertSameAs(expected, query.ordered(), "a read");
            views.forEach(Engine.View::step);
            if (states.size() <= 2) {
                views.add(engine.new View(view, states.size() == 2));
            }
            for (int start = 0; start < views.size(); start++) {
                views.get(start).answer().assertSameAs(expected, false, "the view started after " + start + " changes");
            }
        }

        String report(long seed, Throwable failure) {
            StringBuilder report =
                    new StringBuilder("\n-Dseed=" + seed + " -Dplans=1\n" + query.sql() + "\n" + failure + "\n");
            if (!(failure instanceof AssertionError)) {
                Arrays.stream(failure.getStackTrace())
                        .limit(8)
                        .forEach(frame -> report.append("  at ").append(frame).append('\n'));
            }
            for (int step = Math.max(0, states.size() - 2); step < states.size(); step++) {
                for (Table table : tables.tables()) {
                    Answer rows = Answer.of(
                            table.columns(),
                            states.get(step).get(table.id()).batches().iterator());
                    report.append(
                            "%s after %d changes: %s\n".formatted(table.name().name(), step + 1, rows.rows()));
                }
            }
            return report.toString();
        }
    }
}
