package dev.freshet.store.collection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Batch n is at time n, and the first is the sum so far. Later ones update rows, or insert (+) or delete (-) them. */
class CompactionPlanTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            all has been passed          | 1000000 2 2 | 3 | 4 | true
            since has a batch to pass    | 1000000 2 2 | 2 | 4 | false
            a view has a batch to pass   | 1000000 2 2 | 3 | 3 | false
            one batch has none to join   | 1000000     | 1 | 1 | true
            """)
    void knowsWhenWaitingBringsNoWork(String scenario, String sizes, long since, long barrier, boolean expected) {
        CompactionPlan.State state = new CompactionPlan.State(1, since, 0, 0, 0, List.of(barrier));

        assertThat(CompactionPlan.isFinal(batches(sizes), state)).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            growing neighbours join           | 900 2 2 4 8     | 1 | 9 | false | 0 | 0 | join 2-5
            a join stops when it is full      | 9 99 8200 8100  | 1 | 9 | false | 0 | 0 | join 3-4
            all that is new is one rewrite    | 900 1 1 1 1 1   | 1 | 9 | false | 0 | 0 | join 2-6
            with one of twice its size        | 900 6 1 1 1     | 1 | 9 | false | 0 | 0 | join 2-5
            but none larger                   | 900 7 1 1 1     | 1 | 9 | false | 0 | 0 | join 3-5
            a larger one waits for its match  | 900 100 1 1     | 1 | 9 | false | 0 | 0 | join 3-4
            full ones stay apart              | 9 16000 16000   | 1 | 9 | false | 0 | 0 | ''
            the newest stay for readers       | 900 1 1 1 1     | 1 | 3 | false | 0 | 0 | join 2-3
            a view's upper divides            | 900 1 1 1 1     | 1 | 9 | false | 4 | 0 | join 2-3 join 4-5
            little history is not worth it    | 100000 90000    | 9 | 9 | false | 0 | 0 | ''
            much history is                   | 9000 18000 1 1  | 2 | 9 | false | 0 | 0 | fold 1-2 join 3-4
            so is deleting most rows          | 100000 -90000   | 9 | 9 | false | 0 | 0 | fold 1-2
            less will do when idle            | 100000 20000    | 9 | 9 | true  | 0 | 0 | fold 1-2
            unless more is about to expire    | 100000 20000 2  | 2 | 9 | true  | 0 | 0 | ''
            but one row never moves a million | 1000000 2       | 9 | 9 | true  | 0 | 0 | ''
            except for COMPACT                | 1000000 2 2     | 2 | 9 | false | 0 | 2 | fold 1-2
            which is carried out once         | 1000000 2       | 9 | 9 | false | 0 | 1 | ''
            """)
    void plans(
            String scenario,
            String sizes,
            long since,
            long settled,
            boolean idle,
            long barrier,
            long compactedTo,
            String expected) {
        CompactionPlan.State state = new CompactionPlan.State(1, since, compactedTo, 0, 0, List.of(barrier));
        assertThat(CompactionPlan.of(batches(sizes), state, settled, idle).stream()
                        .map(rewrite ->
                                (rewrite.folds() ? "fold " : "join ") + rewrite.from() + "-" + rewrite.through())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a load would read twice the rows | 100000 50000 50000   | 1 | 0 | true  | 3
            less than that                   | 100000 90000         | 1 | 0 | true  | 0
            a busy one waits for more        | 100000 900000        | 1 | 0 | false | 0
            but not for ever                 | 100000 2000000       | 1 | 0 | false | 2
            insertions are all live          | 100000 +9000000      | 1 | 0 | true  | 0
            a short history loads quickly    | 10 60000             | 1 | 0 | true  | 0
            folding will do it               | 100000 900000 2      | 2 | 0 | true  | 0
            the last one still serves        | 100000 900000 90000  | 1 | 2 | true  | 0
            until as much has come again     | 100000 900000 100000 | 1 | 2 | true  | 3
            """)
    void checkpoints(String scenario, String sizes, long since, long stored, boolean idle, long expected) {
        CompactionPlan.State state = new CompactionPlan.State(1, since, 0, stored, 100_000, List.of());
        assertThat(CompactionPlan.checkpoint(batches(sizes), state, 9, idle).orElse(0))
                .isEqualTo(expected);
    }

    private static List<CompactionPlan.Summary> batches(String sizes) {
        List<CompactionPlan.Summary> batches = new ArrayList<>();
        for (String size : sizes.split(" ", -1)) {
            long time = batches.size() + 1L;
            long count = Long.parseLong(size);
            long rows = time == 1 || !Character.isDigit(size.charAt(0)) ? count : 0;
            batches.add(new CompactionPlan.Summary(time, time, time, rows, Math.abs(count), 1));
        }
        return batches;
    }
}
