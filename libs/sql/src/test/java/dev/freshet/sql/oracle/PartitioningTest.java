package dev.freshet.sql.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.sql.planner.Shop;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the comparisons with PostgreSQL do not reach of a partitioned view: errors, the clock, odd keys and balance. */
class PartitioningTest {
    private static final long ORDERS = 3;
    private static final RowOrder ORDER = RowOrder.of(
            Field.types(Shop.NAMES
                    .find(new QualifiedName("public", "orders"))
                    .orElseThrow()
                    .columns()),
            List.of(0));
    private static final long HOUR = 3_600_000_000L;

    @Test
    void anErrorShowsOnceAndLeavesWithItsRow() {
        // The failing side is sent to every subtask, and read twice.
        Subtasks view = view("""
                WITH q AS (SELECT 10 / customer_id AS n FROM orders)
                SELECT a.n FROM q a JOIN q b ON a.n < b.n""");
        Delta bad = orders(1, id -> id + "|0|new|1|2024-01-01");
        view.read(ORDERS, 1, bad);
        assertThat(errors(view.advance(1).get(1L))).containsExactly("1 division by zero");

        view.read(ORDERS, 2, bad.negate());
        assertThat(errors(view.advance(2).get(2L))).containsExactly("-1 division by zero");
    }

    @Test
    void anInputsErrorShowsOnceThoughItIsReadTwice() {
        Subtasks view = view("SELECT a.id FROM orders a JOIN orders b ON a.id = b.customer_id");
        BatchBuilder error = new BatchBuilder(RowError.TYPES, 1);
        new RowError(ErrorCode.INVALID_VALUE, "a bad cast", null, null).appendTo(error, 1);
        view.read(ORDERS, 1, new Delta(Run.empty(ORDER), Run.of(Delta.ERROR_ORDER, error.build())));

        assertThat(errors(view.advance(1).get(1L))).containsExactly("1 a bad cast");
    }

    @Test
    void rowsLeaveAtTheirOwnTimesAndTheViewWakesForTheEarliest() {
        Subtasks view = view("SELECT count(*) FROM orders WHERE placed > now()");
        view.read(ORDERS, 1, orders(8, id -> id + "|1|new|1|1970-01-01 0" + (id + 1) + ":00"));
        assertThat(view.advance(1)).containsOnlyKeys(1L);
        assertThat(view.wakeTime()).isEqualTo(HOUR);

        assertThat(view.advance(3 * HOUR + 1)).containsOnlyKeys(HOUR, 2 * HOUR, 3 * HOUR);
        assertThat(view.wakeTime()).isEqualTo(4 * HOUR);

        view.read(
                ORDERS,
                3 * HOUR + 2,
                orders(1, id -> "3|1|new|1|1970-01-01 04:00").negate());
        assertThat(view.advance(3 * HOUR + 2)).containsOnlyKeys(3 * HOUR + 2);
        assertThat(view.wakeTime()).isEqualTo(5 * HOUR);

        assertThat(view.advance(9 * HOUR)).hasSize(4);
        assertThat(view.wakeTime()).isEqualTo(Long.MAX_VALUE);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ; ", textBlock = """
            numeric   ; %d.0          ; %d.000
            float8    ; -0            ; 0
            bpchar    ; 'n%d'         ; 'n%d  '
            interval  ; 1 day %d sec  ; 24 hours %d sec
            jsonb     ; {"n": [%d]}   ; {"n": [%d.00]}
            numeric[] ; {%d,1.0}      ; {%d.0,1}
            """)
    void equalKeysMeetHoweverTheyAreSpelled(String type, String one, String other) {
        Subtasks view = view("SELECT count(*) FROM orders GROUP BY status::" + type + " HAVING count(*) % 2 = 1");
        view.read(
                ORDERS,
                1,
                orders(
                        60,
                        id -> id + "|1|" + (id % 2 == 0 ? one : other).replace("%d", "" + id / 2) + "|1|2024-01-01"));

        assertThat(view.advance(1))
                .as("groups that lack half of a pair, and errors")
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a.id FROM orders a JOIN orders b ON a.id = b.customer_id",
                "SELECT status, max(total) FROM orders GROUP BY status",
                "SELECT id FROM orders ORDER BY total LIMIT 3",
                "SELECT id FROM orders WHERE total > (SELECT avg(total) FROM orders)"
            })
    void stateIsSharedOutEvenly(String query) {
        Subtasks view = view(query);
        view.read(
                ORDERS,
                1,
                orders(20_000, id -> 4 * id + "|" + 8 * id + "|a long prefix " + id + "|" + id + "|2024-01-01"));
        view.advance(1);

        LongSummaryStatistics bytes =
                IntStream.range(0, 4).mapToLong(view::retainedBytes).summaryStatistics();
        assertThat(bytes.getMin()).isPositive();
        assertThat((double) bytes.getMax()).isLessThan(1.1 * bytes.getAverage());
    }

    @Test
    void recursionIsRefusedByName() {
        assertThatThrownBy(
                        () -> view("WITH RECURSIVE w (n) AS (SELECT 1 UNION SELECT n + 1 FROM w WHERE n < 3) TABLE w"))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining("WITH RECURSIVE");
    }

    private static Subtasks view(String query) {
        return new Subtasks(Engine.planView(query, Shop.NAMES), 4);
    }

    private static Delta orders(int count, IntFunction<String> line) {
        BatchBuilder rows = new BatchBuilder(ORDER.types(), count);
        for (int id = 0; id < count; id++) {
            String[] values = line.apply(id).split("\\|", -1);
            for (int column = 0; column < values.length; column++) {
                TextForm.of(ORDER.types().get(column)).parse(values[column], rows.column(column));
            }
            rows.endRow(1);
        }
        return Delta.of(Run.of(ORDER, rows.build()));
    }

    private static List<String> errors(Delta delta) {
        return delta.errors().batches().stream()
                .flatMap(batch -> IntStream.range(0, batch.size())
                        .mapToObj(row -> batch.diff(row) + " "
                                + RowError.read(batch, row).message()))
                .toList();
    }
}
