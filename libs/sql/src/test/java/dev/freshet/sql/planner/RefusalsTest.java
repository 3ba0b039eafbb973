package dev.freshet.sql.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In each statement, the error is where the arrow points. */
class RefusalsTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '¦', textBlock = """
            SELECT →nmae FROM customers ==> UNKNOWN_NAME ==> column "nmae" does not exist
            SELECT →c.total FROM customers c, orders ==> UNKNOWN_NAME ==> column "c.total" does not exist
            SELECT * FROM →lines ==> UNKNOWN_NAME ==> relation "lines" does not exist
            SELECT →orders.* FROM orders o ==> UNKNOWN_NAME ==> missing FROM-clause entry for table "orders"
            SELECT 1 FROM regions r, orders JOIN customers c ON →r.tax = 1 ==> UNKNOWN_NAME ==> entry for table "r"
            SELECT 1 FROM orders →JOIN regions USING (id) ==> UNKNOWN_NAME ==> does not exist in right table
            SELECT total AS t FROM orders WHERE →t > 1 ==> UNKNOWN_NAME ==> column "t" does not exist
            SELECT 1 + →nope(id) FROM orders ==> UNKNOWN_NAME ==> function nope(bigint) does not exist
            SELECT →id FROM orders, customers ==> AMBIGUOUS_NAME ==> column reference "id" is ambiguous
            SELECT 1 FROM orders, →orders ==> AMBIGUOUS_NAME ==> table name "orders" specified more than once
            SELECT id AS a, total AS a FROM orders ORDER BY →a ==> AMBIGUOUS_NAME ==> ORDER BY "a" is ambiguous
            SELECT sum(total) + →total FROM orders ==> INVALID_STATEMENT ==> column "total" must appear in the GROUP BY
            SELECT →* FROM orders GROUP BY status ==> INVALID_STATEMENT ==> column "id" must appear
            SELECT →price FROM sales.lines GROUP BY order_id ==> INVALID_STATEMENT ==> column "price" must appear
            SELECT 1 FROM orders o HAVING →o.id > 1 ==> INVALID_STATEMENT ==> column "o.id" must appear
            SELECT count(*) FROM orders ORDER BY →id ==> INVALID_STATEMENT ==> column "id" must appear
            SELECT 1 FROM orders WHERE →count(*) > 1 ==> INVALID_STATEMENT ==> not allowed in WHERE
            SELECT max(→count(*)) FROM orders ==> INVALID_STATEMENT ==> not allowed in the argument of an aggregate
            SELECT →count(*) FROM orders GROUP BY 1 ==> INVALID_STATEMENT ==> not allowed in GROUP BY
            SELECT id FROM orders ORDER BY →2 ==> INVALID_STATEMENT ==> ORDER BY position 2 is not in select list
            SELECT id FROM orders ORDER BY →'id' ==> INVALID_STATEMENT ==> non-integer constant in ORDER BY
            SELECT DISTINCT status FROM orders ORDER BY →id ==> INVALID_STATEMENT ==> must appear in select list
            SELECT 1 FROM regions →r(a, b, c) ==> INVALID_STATEMENT ==> has 2 columns available but 3
            SELECT →* ==> INVALID_STATEMENT ==> no tables specified
            SELECT 1 LIMIT →-1 ==> INVALID_STATEMENT ==> LIMIT must not be negative
            SELECT →$2 ==> INVALID_STATEMENT ==> could not determine data type of parameter $1
            SELECT 1::varchar(→0) ==> INVALID_STATEMENT ==> must be between 1 and
            SELECT 1 FROM orders WHERE →id ==> TYPE_MISMATCH ==> argument of WHERE must be type boolean
            SELECT status →+ id FROM orders ==> TYPE_MISMATCH ==> operator does not exist: text + bigint
            SELECT →sum(status) FROM orders ==> TYPE_MISMATCH ==> function sum(text) does not exist
            SELECT 1 FROM customers GROUP BY →notes ==> TYPE_MISMATCH ==> cannot compare values of type json
            SELECT DISTINCT →notes FROM customers ==> TYPE_MISMATCH ==> cannot compare values of type json
            SELECT 1 FROM orders WHERE id = →'x' ==> INVALID_VALUE ==> invalid input syntax for type bigint
            SELECT →random() ==> UNSUPPORTED ==> the volatile function random
            SELECT lag(id, →id) OVER () FROM customers ==> UNSUPPORTED ==> an argument of lag that is not a constant
            SELECT →jsonb_each('{}') ==> UNSUPPORTED ==> jsonb_each in the select list
            SELECT 1 FROM orders o, (SELECT →o.id) s ==> UNKNOWN_NAME ==> entry for table "o"
            SELECT 1 FROM orders o RIGHT JOIN LATERAL (SELECT →o.id) s ON true ==> UNKNOWN_NAME ==> entry for table "o"
            SELECT 1 FROM orders GROUP BY →CUBE (1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1) ==> TOO_LARGE ==> too many grouping sets
            SELECT →o FROM orders o ==> UNSUPPORTED ==> a whole row
            SELECT 'a'→::inet ==> UNSUPPORTED ==> a cast to type inet
            """)
    void refusesReads(String marked, ErrorCode code, String detail) {
        assertRefused(Shop::read, marked, code, detail);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '¦', textBlock = """
            v AS SELECT →nmae FROM customers ==> UNKNOWN_NAME ==> column "nmae" does not exist
            v AS SELECT id FROM orders WHERE id = →$1 ==> INVALID_STATEMENT ==> cannot have parameters
            v AS SELECT o.id, →c.id FROM orders o, customers c ==> INVALID_STATEMENT ==> "id" specified more than once
            v (total) AS SELECT id, →total FROM orders ==> INVALID_STATEMENT ==> "total" specified more than once
            v AS SELECT id, →now() FROM orders ==> UNSUPPORTED ==> now() in the select list
            v AS SELECT →age(placed) FROM orders ==> UNSUPPORTED ==> age() of one value in the select list
            v AS SELECT count(*) FILTER (WHERE placed > →current_date) FROM orders ==> UNSUPPORTED ==> current_date in
            v AS SELECT tax FROM regions FULL JOIN orders ON placed > →now() ==> UNSUPPORTED ==> in FULL JOIN conditions
            v AS SELECT tax FROM orders LEFT JOIN regions ON placed > →now() ==> UNSUPPORTED ==> this use of now()
            v AS SELECT 1 AS data →WITH NO DATA ==> UNSUPPORTED ==> WITH NO DATA
            v (a, b) AS →SELECT 1 ==> INVALID_STATEMENT ==> more column names
            """)
    void refusesViews(String marked, ErrorCode code, String detail) {
        assertRefused(Shop::createView, "CREATE MATERIALIZED VIEW " + marked, code, detail);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiterString = " ==> ", textBlock = """
            SELECT nmae FROM customers       ==> Did you mean name?
            SELECT "Total" FROM orders       ==> Did you mean total?
            SELECT * FROM ordrs              ==> Did you mean orders?
            SELECT * FROM lines              ==> Did you mean sales.lines?
            SELECT orders.id FROM orders o   ==> Did you mean o?
            """)
    void suggestsTheNameThatWasMeant(String sql, String hint) {
        assertThat(catchThrowableOfType(FreshetException.class, () -> Shop.read(sql))
                        .hint())
                .isEqualTo(hint);
    }

    @Test
    void refusesParametersOfTheWrongNumberOrType() {
        PlannedQuery query = Shop.read("SELECT 1 FROM orders WHERE status = $1 AND id = $2");
        assertThatThrownBy(() -> query.parameters(List.of("a"))).hasMessageContaining("takes 2 parameters");
        FreshetException failure =
                catchThrowableOfType(FreshetException.class, () -> query.parameters(List.of("a", "b")));
        assertThat(failure).hasMessageStartingWith("parameter $2: invalid input syntax for type bigint");
        assertThat(failure.code()).isEqualTo(ErrorCode.INVALID_PARAMETER);
    }

    private static void assertRefused(Consumer<String> planner, String marked, ErrorCode code, String detail) {
        FreshetException failure =
                catchThrowableOfType(FreshetException.class, () -> planner.accept(marked.replace("→", "")));
        assertThat(failure).hasMessageContaining(detail);
        assertThat(failure.code()).isEqualTo(code);
        assertThat(failure.position()).isEqualTo(marked.indexOf('→') + 1);
    }
}
