package dev.freshet.catalog.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Hold;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetentionTest extends InMemoryCatalog {
    private static final String VIEW = "MATERIALIZED VIEW v WITH (retain = '%s') AS SELECT id FROM t";

    @BeforeEach
    void define() {
        run("""
            CREATE SOURCE shop FROM POSTGRES 'postgresql://db/shop' FOR TABLES (orders);
            CREATE SUBSOURCE t WITH (retain = '1 hour') AS SELECT id FROM shop.public.orders;
            CREATE\s""" + VIEW.formatted("1 hour"));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ALTER SUBSOURCE t SET (retain = 'Forever')                                              | subsource "t" to forever
            ALTER MATERIALIZED VIEW v SET (retain = '48 hours')                                     | materialized view "v" to 2 days
            CREATE OR REPLACE MATERIALIZED VIEW v WITH (retain = 'default') AS SELECT id FROM t     | materialized view "v" to default
            CREATE OR REPLACE SUBSOURCE t WITH (retain = '0') AS SELECT id FROM shop.public.orders  | subsource "t" to 0 seconds
            """)
    void aChangeRecomputesNothingAndRepeatingItDoesNothing(String sql, String change) {
        Transaction transaction = run(sql);

        assertThat(transaction.changes()).containsExactly("set the retention of " + change);
        assertThat(transaction.created()).isEmpty();
        assertThat(transaction.log()).hasSize(1);
        assertThat(run(sql).changesAnything()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE OR REPLACE SUBSOURCE t AS SELECT id, total FROM shop.public.orders",
                "CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT id FROM t",
                "CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT 1",
                "ALTER SUBSOURCE t REBUILD",
                "ALTER SUBSOURCE t SET (on_error = 'skip')",
                "ALTER SUBSOURCE t RENAME TO old; CREATE ALIAS t FOR old"
            })
    void staysUnlessAnotherIsGiven(String sql) {
        run(sql);

        assertThat(rows("SHOW CREATE ALL"))
                .filteredOn(statement -> statement.contains("retain = '1 hour'"))
                .hasSize(2);
    }

    @Test
    void aHeldGenerationKeepsItsSourceFromBeingDropped() {
        List<Long> on = List.of(view("v").id());
        catalog = catalog.with(new Hold(catalog.nextId(), "h", catalog.time() - 1, on, on));
        run("CREATE OR REPLACE MATERIALIZED VIEW v AS SELECT 1");

        assertThatThrownBy(() -> run("DROP SOURCE shop CASCADE"))
                .hasMessageContainingAll("hold \"h\"", "earlier definition of materialized view \"v\"");
        run("DROP HOLD h; DROP SOURCE shop CASCADE");
        assertThat(catalog.entries()).map(Catalog.Entry::object).containsExactly(view("v"));
    }
}
