package dev.freshet.catalog.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AliasesTest extends InMemoryCatalog {
    @BeforeEach
    void twoVersionsAndAView() {
        run("""
    CREATE SOURCE shop FROM POSTGRES 'postgresql://db/shop' FOR TABLES (orders AS v1);
    CREATE SUBSOURCE v2 AS SELECT id::bigint, total, paid FROM shop.public.orders;
    CREATE MATERIALIZED VIEW bare AS SELECT id FROM v1;
    CREATE MATERIALIZED VIEW odd AS SELECT paid AS id FROM v1;
    CREATE ALIAS orders FOR v1;
    CREATE ALIAS spare FOR v1;
    CREATE ALIAS every FOR ALL (v2, bare);
    CREATE MATERIALIZED VIEW top AS SELECT max(id) AS id, sum(total) FROM orders""");
    }

    @Test
    void aViewFollowsASwapAsANewGeneration() {
        View old = view("top");

        Transaction swap = run("ALTER ALIAS orders SET v2");

        assertThat(view("top").columns().get(0).type()).isEqualTo(Type.BIGINT);
        assertThat(catalog.predecessor(view("top").id()).map(Catalog.Entry::object))
                .contains(old);
        assertThat(swap.awaited()).map(relation -> relation.name().name()).containsExactly("v2", "top");
    }

    @Test
    void aSwapWithNoViewsWaitsForItsTargetAndStagesOnlyANewOne() {
        Transaction swap = complete("ALTER ALIAS spare SET v2");
        assertThat(swap.awaited()).map(relation -> relation.name().name()).containsExactly("v2");
        assertThat(swap.replacesAnything()).isFalse();

        assertThat(complete("CREATE ALIAS fresh FOR v2").awaited()).isEmpty();
        assertThat(complete("ALTER ALIAS spare SET v3; CREATE MATERIALIZED VIEW v3 AS TABLE v2")
                        .replacesAnything())
                .isTrue();
    }

    @Test
    void aSecondRollbackIsARedoAndARepeatedDeployIsNoChange() {
        run("CREATE OR REPLACE ALIAS spare FOR v2");
        assertThat(run("CREATE OR REPLACE ALIAS spare FOR v2").changesAnything())
                .isFalse();

        run("ALTER ALIAS spare ROLLBACK");
        assertThat(rows("SHOW CREATE ALIAS spare")).containsExactly("CREATE ALIAS spare FOR v1");
        run("ALTER ALIAS spare ROLLBACK");
        assertThat(rows("SHOW CREATE ALIAS spare")).containsExactly("CREATE ALIAS spare FOR v2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER SUBSOURCE v1 RENAME TO first; CREATE ALIAS v1 FOR first",
                "ALTER ALIAS orders RENAME TO inner_one; CREATE ALIAS orders FOR inner_one",
                "ALTER ALIAS orders SET v2; ALTER ALIAS orders SET spare",
                "DROP ALIAS orders; CREATE ALIAS orders FOR spare",
                "ALTER MATERIALIZED VIEW top RENAME TO summit"
            })
    void namesAloneRecomputeNothing(String sql) {
        List<Long> before =
                catalog.all(Relation.class).stream().map(Relation::id).toList();

        Transaction transaction = run(sql);

        assertThat(transaction.changesAnything()).isTrue();
        assertThat(transaction.awaited()).isEmpty();
        assertThat(catalog.all(Relation.class)).map(Relation::id).isEqualTo(before);
    }

    @Test
    void twoNamesAreExchanged() {
        long second = catalog.relation(new QualifiedName("public", "v2"))
                .orElseThrow()
                .id();

        run("ALTER SUBSOURCE v1 RENAME TO t; ALTER SUBSOURCE v2 RENAME TO v1; ALTER SUBSOURCE t RENAME TO v2");

        assertThat(view("top").inputs()).containsExactly(second);
        assertThat(view("bare").inputs()).containsExactly(second);
    }

    @Test
    void indexesMoveWithTheirRelation() {
        run(
                "CREATE INDEX a ON top (id); ALTER INDEX a RENAME TO b; CREATE SCHEMA x; ALTER MATERIALIZED VIEW top RENAME TO x.top");

        assertThat(rows("SHOW CREATE INDEX x.b")).containsExactly("CREATE INDEX b ON x.top (id)");
    }

    @Test
    void aFormerMemberMayReadTheViewThatLeftIt() {
        run("ALTER ALIAS orders SET spare");

        run("ALTER ALIAS spare SET top; ALTER ALIAS orders SET v2");

        assertThat(view("top").columns().get(0).type()).isEqualTo(Type.BIGINT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    ALTER ALIAS orders SET nothing                                | UNKNOWN_NAME      | "nothing"
    ALTER ALIAS orders SET orders                                 | CYCLE             | cycle: "orders" reads "orders"
    ALTER ALIAS orders SET spare; ALTER ALIAS spare SET orders    | CYCLE             | cycle
    ALTER ALIAS orders SET top                                    | CYCLE             | cycle: "orders" reads "top" reads "orders"
    ALTER ALIAS orders SET bare                                   | HAS_DEPENDENTS    | "top" would no longer be valid: column "total"
    ALTER ALIAS spare SET ALL (v1, odd)                           |                   | "id"
    ALTER ALIAS spare SET HISTORY (bare) LIVE (v1) BOUNDARY ON paid |                 | "paid"
    ALTER ALIAS spare SET ALL (v1, v1)                            | INVALID_STATEMENT | "v1" more than once
    ALTER ALIAS spare SET freshet.sources                         | UNSUPPORTED       | system relation
    ALTER ALIAS spare ROLLBACK                                    | INVALID_STATEMENT | never been changed
    ALTER ALIAS v1 SET v2                                         | INVALID_STATEMENT | belongs to subsource "v1"
    CREATE OR REPLACE ALIAS v1 FOR v2                             | NAME_TAKEN        | subsource "v1"
    CREATE OR REPLACE MATERIALIZED VIEW bare AS SELECT true AS id | HAS_DEPENDENTS    | alias "every" would no longer be valid
    CREATE INDEX ON orders (id)                                   | INVALID_STATEMENT | no rows of its own
    DROP SUBSOURCE v2                                             | HAS_DEPENDENTS    | CASCADE, because of what depends on it: alias "every"
    DROP ALIAS orders                                             | HAS_DEPENDENTS    | materialized view "top"
    DROP SOURCE shop                                              | HAS_DEPENDENTS    | alias "spare"
    ALTER SUBSOURCE v2 RENAME TO v3                               | HAS_DEPENDENTS    | alias "every" would no longer be valid: relation "v2"
    ALTER SUBSOURCE v2 RENAME TO spare                            | NAME_TAKEN        | alias "spare"
    ALTER SUBSOURCE v2 RENAME TO nowhere.v2                       | UNKNOWN_NAME      | schema "nowhere"
    """)
    void refusals(String sql, ErrorCode code, String message) {
        assertThatThrownBy(() -> complete(sql))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(FreshetException.class, refusal -> {
                    if (code != null) {
                        assertThat(refusal.code()).isEqualTo(code);
                    }
                });
    }

    @Test
    void aMemberMayGoInTheRequestThatLeavesIt() {
        run("DROP SUBSOURCE v1; DROP MATERIALIZED VIEW odd; ALTER SUBSOURCE v2 RENAME TO v1; CREATE ALIAS v2 FOR v1");

        assertThat(view("top").columns().get(0).type()).isEqualTo(Type.BIGINT);
        assertThat(catalog.live().all(Subsource.class)).hasSize(1);
    }

    @Test
    void cascadeTakesAliasesAndWhatReadsThem() {
        run("CREATE SCHEMA x; CREATE ALIAS x.a FOR v1; CREATE MATERIALIZED VIEW w AS TABLE x.a");
        assertThat(run("DROP SCHEMA x CASCADE").result(0).notices())
                .containsExactly("also dropped alias \"x.a\", materialized view \"w\"");

        run("DROP SOURCE shop CASCADE");
        assertThat(catalog.entries()).isEmpty();
    }

    @Test
    void aDryRunListsSwapsAndRenames() {
        String sql = "ALTER ALIAS orders SET v2; ALTER MATERIALIZED VIEW odd RENAME TO even; DROP ALIAS spare";

        assertThat(complete(sql).dryRunResult().rows())
                .map(row -> row.get(0))
                .containsExactly(
                        "drop alias \"spare\"",
                        "rename materialized view \"odd\" to \"even\"",
                        "set alias \"orders\" to v2",
                        "replace materialized view \"top\"");
    }

    @Test
    void whatIsShownRebuildsTheCatalogAndCanBeAppliedAgain() {
        List<String> shown = rows("SHOW CREATE ALL");
        catalog = Catalog.EMPTY;

        shown.forEach(this::run);

        assertThat(rows("SHOW CREATE ALL")).isEqualTo(shown);
        assertThat(complete(String.join(";", shown).replace("CREATE ", "CREATE OR REPLACE "))
                        .changesAnything())
                .isFalse();
    }
}
