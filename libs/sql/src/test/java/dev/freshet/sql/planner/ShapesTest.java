package dev.freshet.sql.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.dataflow.plan.Plan;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Usual queries get the plan that a person would write. Their answers are the oracle's concern. */
class ShapesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            SELECT id FROM customers c WHERE EXISTS (SELECT FROM orders WHERE customer_id = c.id) | SEMI(customers orders)
            SELECT id FROM customers WHERE id IN (SELECT customer_id FROM orders WHERE total > 1) | SEMI(customers Filter(orders))
            SELECT id FROM customers c WHERE NOT EXISTS (SELECT FROM orders WHERE customer_id = c.id) | ANTI(customers orders)
            SELECT id FROM customers WHERE id NOT IN (SELECT customer_id FROM orders) | keyless-ANTI(ANTI(customers orders) Filter(Reduce(Reduce(orders))))
            SELECT id FROM orders WHERE total > ANY (SELECT price FROM sales.lines) | keyless-SEMI(orders Reduce(lines))
            SELECT (SELECT count(*) FROM orders WHERE customer_id = c.id) FROM customers c | LEFT(customers Reduce(orders))
            SELECT (SELECT name FROM customers WHERE id = o.customer_id) FROM orders o | LEFT(orders customers)
            SELECT id FROM orders o WHERE total > (SELECT avg(total) FROM orders WHERE status = o.status) | INNER(orders Reduce(orders))
            SELECT t.id FROM customers c, LATERAL (SELECT id FROM orders WHERE customer_id = c.id ORDER BY total LIMIT 3) t | INNER(customers TopK(orders))
            SELECT n FROM customers c, LATERAL (SELECT n + 1 FROM generate_series(1, c.id) n) t(n) | Expand(customers)
            SELECT c.id FROM customers c LEFT JOIN orders ON customer_id = c.id WHERE total > 1 | INNER(customers Filter(orders))
            SELECT c.id FROM customers c LEFT JOIN orders ON customer_id = c.id AND total > 1 WHERE score > 1 | LEFT(Filter(customers) Filter(orders))
            SELECT c.id FROM customers c JOIN orders ON customer_id = c.id WHERE 1 / total > 1 | INNER(customers orders)
            SELECT 1 FROM customers c, sales.lines, orders o WHERE order_id = o.id AND customer_id = c.id | INNER(INNER(customers orders) lines)
            SELECT 1 FROM customers c JOIN orders ON customer_id = c.id WHERE region IN (SELECT region FROM regions) | INNER(SEMI(customers regions) orders)
            SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY status ORDER BY total) n FROM orders) t WHERE n <= 3 | TopK(orders)
            SELECT * FROM (SELECT id, rank() OVER (ORDER BY total) n FROM orders) t WHERE n <= 3 | Window(TopK(orders))
            SELECT * FROM (SELECT status, sum(total) OVER (PARTITION BY status) FROM orders) t WHERE status > 'a' | Window(Filter(orders))
            WITH t AS (SELECT id FROM orders UNION SELECT id FROM customers) SELECT * FROM t WHERE id > 1 | Reduce(Union(Filter(orders) Filter(customers)))
            SELECT c.id FROM customers c LEFT JOIN orders ON customer_id = c.id AND placed > now() - interval '1 day' | LEFT(customers Temporal(orders))
            SELECT id FROM customers c WHERE EXISTS (SELECT FROM orders WHERE customer_id = c.id AND now() - placed < '1 day') | SEMI(customers Temporal(orders))
            """)
    void viewsHaveTheExpectedOperators(String query, String expected) {
        assertThat(shape(Shop.view(query).plan())).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            SELECT id FROM orders WHERE placed > now() - interval '1 day' | seek-orders
            SELECT (SELECT count(*) FROM orders WHERE customer_id = c.id) FROM customers c WHERE id = 3 | Let(seek-customers LEFT(Ref Reduce(INNER(Reduce(Ref) orders))))
            SELECT id FROM orders UNION ALL SELECT id FROM orders ORDER BY 1 LIMIT 2 | Limit(Sort(Union(Limit(Sort(orders)) Limit(Sort(orders)))))
            """)
    void readsHaveTheExpectedOperators(String query, String expected) {
        assertThat(shape(Shop.read(query).plan())).isEqualTo(expected);
    }

    /** The operators, without projections. */
    private static String shape(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return shape(project.input());
        } else if (plan instanceof Plan.Get get) {
            return (get.seek() == null ? "" : "seek-")
                    + Shop.table(get.relation()).name().name();
        }
        String name = plan instanceof Plan.Join join
                ? (join.leftKeys().isEmpty() ? "keyless-" : "") + join.kind()
                : plan.getClass().getSimpleName();
        return plan.inputs().isEmpty()
                ? name
                : plan.inputs().stream().map(ShapesTest::shape).collect(Collectors.joining(" ", name + "(", ")"));
    }
}
