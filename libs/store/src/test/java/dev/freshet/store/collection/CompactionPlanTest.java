package dev.freshet.store.collection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionPlanTest {
    /** Batch n is at time n, and the first is the sum so far. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            equal neighbours join             | 900 2 2 4 8     | 1 | 9 | false | 0 | join 2-5
            up to twice the next one's size   | 900 1 1 1 1     | 1 | 9 | false | 0 | join 2-4
            a larger one waits for its match  | 900 100 1 1     | 1 | 9 | false | 0 | join 3-4
            full ones stay apart              | 9 16000 16000   | 1 | 9 | false | 0 | ''
            the newest stay for readers       | 900 1 1 1 1     | 1 | 3 | false | 0 | join 2-3
            a view's upper divides            | 900 1 1 1 1     | 1 | 9 | false | 4 | join 2-3 join 4-5
            little history is not worth it    | 100000 90000    | 9 | 9 | false | 0 | ''
            much history is                   | 9000 18000 1 1  | 2 | 9 | false | 0 | fold 1-2 join 3-4
            less will do when idle            | 100000 20000    | 9 | 9 | true  | 0 | fold 1-2
            but one row never moves a million | 1000000 2       | 9 | 9 | true  | 0 | ''
            """)
    void plans(String scenario, String sizes, long since, long settled, boolean idle, long barrier, String expected) {
        List<CompactionPlan.Summary> batches = new ArrayList<>();
        for (String size : sizes.split(" ", -1)) {
            long time = batches.size() + 1L;
            batches.add(new CompactionPlan.Summary(time, time, time, Long.parseLong(size), 1));
        }
        assertThat(CompactionPlan.of(batches, 1, since, settled, idle, List.of(barrier)).stream()
                        .map(rewrite ->
                                (rewrite.folds() ? "fold " : "join ") + rewrite.from() + "-" + rewrite.through())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }
}
