package dev.freshet.sql.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.sql.parse.Statements;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest {
    /** Half of what a thread gets by default, since a caller has frames of its own. */
    private static final long STACK_BYTES = 512 * 1024;

    /** Each statement is its start, its opening some number of times, its core, and its closing as often. */
    @ParameterizedTest(name = "{0}{1}{2}{3}")
    @CsvSource(delimiter = '|', ignoreLeadingAndTrailingWhitespace = false, quoteCharacter = '¦', textBlock = """
            SELECT |(|1|)| FROM orders
            SELECT |abs(|id|)| FROM orders
            SELECT |NOT |id > 1|¦ ¦| FROM orders
            SELECT |- |id|¦ ¦| FROM orders
            SELECT |¦ ¦|id| + id| FROM orders GROUP BY id
            SELECT |¦ ¦|id|::int::text| FROM orders
            SELECT id FROM orders WHERE |¦ ¦|id| IS NULL IS FALSE|;
            SELECT id FROM orders WHERE |id = 1 OR (id = 2 AND (|true|))|;
            SELECT |CASE WHEN id = 1 THEN 1 ELSE |2| END| FROM orders
            SELECT |(|(id > 1)| BETWEEN SYMMETRIC false AND true)| FROM orders
            SELECT |CASE |id| WHEN 1 THEN 1 WHEN 2 THEN 2 END| FROM orders
            SELECT |(|id| IN (id, total))::int| FROM orders
            SELECT 1 FROM |(SELECT id + id AS id FROM |orders|) s| WHERE id > 1
            SELECT 1 FROM ((SELECT |NOT |true|¦ ¦|)) s
            SELECT 1 FROM |(|(SELECT 1) s|)|;
            SELECT 1 FROM |¦ ¦|regions| NATURAL JOIN (TABLE regions)|;
            SELECT 1 FROM |¦ ¦|regions|, (TABLE regions)|;
            SELECT |(SELECT |o.id|)| FROM orders o
            SELECT 1 FROM orders o WHERE |EXISTS (SELECT FROM regions WHERE |o.id > 1|)|;
            SELECT id|, (SELECT o.id)|¦ ¦|¦ ¦| FROM orders o
            SELECT |¦ ¦|('{}'::jsonb)|['a']|;
            SELECT |generate_series(1, |2|)|;
            SELECT 1|¦ ¦|¦ ¦| EXCEPT ALL SELECT 1|;
            SELECT 1|¦ ¦|¦ ¦| UNION SELECT 1 UNION ALL SELECT 1|;
            ¦ ¦|WITH t AS (|SELECT 1 AS n|) SELECT a.n FROM t a, t b|;
            SELECT (|WITH t AS (|SELECT o.id|) SELECT a.id FROM t a, t b|) FROM orders o
            SELECT 1 FROM |¦ ¦|regions| NATURAL FULL JOIN (TABLE regions)|;
            SELECT 1 FROM |(SELECT DISTINCT ON (1) rank() OVER () AS id FROM |orders| GROUP BY ROLLUP (id) HAVING id > 1 LIMIT 9) s|;
            SELECT 1 FROM orders GROUP BY |GROUPING SETS (|id|)|;
            ¦ ¦|(|SELECT 1|)|;
            """)
    void nestingEndsInARefusalAndNeverOverflowsTheStack(
            String start, String opening, String core, String closing, String end) throws InterruptedException {
        IntFunction<String> nested = times -> start + opening.repeat(times) + core + closing.repeat(times) + end;
        assertThat(planOnSmallStack(nested.apply(3))).isNull();
        Throwable failure = null;
        for (int times = 9; failure == null; times += times / 3) {
            failure = planOnSmallStack(nested.apply(times));
        }
        assertTooLarge(failure);
        assertTooLarge(planOnSmallStack(nested.apply(10_000)));
    }

    @Test
    void flatListsMayBeLong() {
        String candidates = IntStream.range(0, 5_000).mapToObj(String::valueOf).collect(Collectors.joining(","));
        String alternatives = candidates.replace(",", " OR id = ");
        assertThat(Shop.read("SELECT id FROM orders WHERE id IN (" + candidates + ") OR id = " + alternatives)
                        .fields())
                .hasSize(1);
    }

    @Test
    void aUnionMayHaveManyOperands() {
        assertThat(Shop.read("SELECT 1" + " UNION ALL SELECT 2".repeat(1_000)).fields())
                .hasSize(1);
    }

    @Test
    void aSimpleCaseMayHaveManyArms() {
        String arms = IntStream.range(0, 3_000)
                .mapToObj(n -> " WHEN " + n + " THEN 1")
                .collect(Collectors.joining());
        assertThat(Shop.read("SELECT CASE abs(id + 1) % 7" + arms + " END FROM orders")
                        .fields())
                .hasSize(1);
    }

    @Test
    void refusesTooMuchTextAndTooManyColumns() throws InterruptedException {
        assertTooLarge(planOnSmallStack("SELECT 1" + " ".repeat(Statements.MAX_LENGTH)));
        assertTooLarge(planOnSmallStack("SELECT " + "*, ".repeat(400) + "1 FROM orders"));
    }

    private static void assertTooLarge(Throwable failure) {
        assertThat(failure)
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.TOO_LARGE));
    }

    private static Throwable planOnSmallStack(String sql) throws InterruptedException {
        AtomicReference<Throwable> failure = new AtomicReference<>();
        Thread thread = new Thread(null, () -> Shop.read(sql), "planner", STACK_BYTES);
        thread.setUncaughtExceptionHandler((failed, thrown) -> failure.set(thrown));
        thread.start();
        thread.join();
        return failure.get();
    }
}
