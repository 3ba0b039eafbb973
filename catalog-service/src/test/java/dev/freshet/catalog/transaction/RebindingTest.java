package dev.freshet.catalog.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.View;
import dev.freshet.store.timeline.CollectionFrontier;
import dev.freshet.store.timeline.Frontiers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RebindingTest extends InMemoryCatalog {
    private static final String REPLACE = "CREATE OR REPLACE MATERIALIZED VIEW ";
    private static final String WIDER = REPLACE + "base AS SELECT paid, total, id::bigint FROM orders";
    private static final long NEVER = Long.MAX_VALUE;

    @BeforeEach
    void stackViews() {
        run("""
    CREATE SOURCE shop FROM POSTGRES 'postgresql://db/shop' FOR TABLES (orders);
    CREATE MATERIALIZED VIEW base AS SELECT id, total FROM orders;
    CREATE MATERIALIZED VIEW middle AS SELECT * FROM base;
    CREATE MATERIALIZED VIEW top (biggest) AS SELECT max(id), sum(total) FROM middle;
    CREATE MATERIALIZED VIEW apart AS SELECT id FROM orders;
    CREATE INDEX by_id ON middle (id)""");
    }

    @Test
    void dependentsAndIndexesFollowByName() {
        View old = view("top");
        View apart = view("apart");

        run(WIDER);

        assertThat(view("middle").columns()).map(Field::name).containsExactly("paid", "total", "id");
        assertThat(view("top").inputs()).containsExactly(view("middle").id());
        assertThat(view("top").columns().get(0)).isEqualTo(new Field("biggest", Type.BIGINT));
        assertThat(catalog.all(Index.class)).map(Index::key).containsExactly(List.of(2));
        assertThat(catalog.predecessor(view("top").id()).map(Catalog.Entry::object))
                .contains(old);
        assertThat(view("apart")).isEqualTo(apart);
        assertThat(complete("SHOW CREATE ALL").result(0).rows()).hasSize(7);
    }

    @Test
    void theSameDefinitionsAgainDoNothing() {
        run("CREATE OR REPLACE SECRET key AS 'one'");

        assertThat(complete(REPLACE + """
    base AS SELECT id, total FROM orders; CREATE OR REPLACE INDEX by_id ON middle (id);
    CREATE OR REPLACE SCHEMA public; CREATE OR REPLACE SECRET key AS 'one'""").changesAnything()).isFalse();
    }

    @Test
    void secretsAndIndexesAreReplacedWithoutStaging() {
        run("CREATE SECRET key AS 'one'");
        long id = catalog.secret("key").orElseThrow().id();

        assertThat(run("CREATE OR REPLACE SECRET key AS 'two'; CREATE OR REPLACE INDEX by_id ON middle (total)")
                        .replacesAnything())
                .isFalse();

        assertThat(catalog.secret("key")).contains(new Secret(id, "key", "two"));
        assertThat(catalog.all(Index.class)).map(Index::key).containsExactly(List.of(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    base AS SELECT id FROM orders   | view "top" would no longer be valid: column "total"
    base AS SELECT * FROM top       | cycle
    apart AS SELECT * FROM apart    | cycle: "apart" reads "apart"
    orders AS SELECT 1              | subsource "orders" already exists
    IF NOT EXISTS base AS SELECT 1  | cannot be used together
    base AS SELECT total FROM orders; DROP MATERIALIZED VIEW top | index "by_id" would no longer be valid: column "id"
    base AS SELECT 1 AS id; DROP MATERIALIZED VIEW middle        | materialized view "top"
    """)
    void refusals(String rest, String message) {
        assertThatThrownBy(() -> complete(REPLACE + rest))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining(message);
    }

    @Test
    void anIndexThatFollowsItsRelationIsNotListedAsDropped() {
        assertThat(complete(REPLACE + "base AS SELECT id, total FROM orders WHERE id > 7")
                        .changes())
                .filteredOn(change -> change.contains("index"))
                .containsExactly("replace index \"by_id\"");
    }

    @Test
    void aLaterStatementMayMendWhatAnEarlierOneBroke() {
        Transaction transaction = complete(REPLACE + "base AS SELECT paid FROM orders; DROP INDEX by_id;" + REPLACE
                + "top AS SELECT count(paid) FROM middle");

        assertThat(transaction.dryRunResult().rows())
                .map(row -> row.get(0))
                .containsExactly(
                        "drop index \"by_id\"",
                        "replace materialized view \"base\"",
                        "replace materialized view \"middle\"",
                        "replace materialized view \"top\"");
    }

    @Test
    void whatIsStagedIsUnseenAndKeepsItsIdsPastOtherTransactions() {
        View old = view("base");
        Staging staging = stage(WIDER + "; CREATE MATERIALIZED VIEW extra AS SELECT 1");
        List<CatalogObject> before = catalog.all(CatalogObject.class);
        assertThat(view("base")).isEqualTo(old);
        assertThat(catalog.relation(new QualifiedName("public", "extra"))).isEmpty();

        run("CREATE SCHEMA meanwhile");
        catalog = staging.confirm(catalog).orElseThrow().outcome();

        assertThat(view("base")).isNotEqualTo(old).isIn(before);
        assertThat(view("extra")).isIn(before);
        assertThat(catalog.hasSchema("meanwhile")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE MATERIALIZED VIEW late AS SELECT id FROM base",
                "DROP MATERIALIZED VIEW top",
                REPLACE + "top AS SELECT count(*) FROM middle"
            })
    void aChangeOfDependentsOutdatesWhatIsStaged(String meanwhile) {
        Staging staging = stage(WIDER);

        run(meanwhile);

        assertThat(staging.confirm(catalog)).isEmpty();
        assertThat(staging.removeFrom(catalog).entries()).noneMatch(entry -> entry.phase() instanceof Phase.Staged);
    }

    @Test
    void nothingStaysStagedOnARetiredInput() {
        Staging staging = stage(REPLACE + "top AS SELECT count(*) FROM middle");
        assertThat(staging.behind(frontiers(0, 0, 0), 0)).isPresent();

        run(WIDER);

        assertThat(staging.behind(frontiers(0, 0, 0), 0)).isEmpty();
    }

    @Test
    void whatIsAbandonedIsSweptAtItsDeadline() {
        List<Catalog.Entry> before = catalog.entries();
        stage(WIDER);

        assertThat(Retirement.sweep(catalog, frontiers(999, 0, 0)).entries()).isEqualTo(catalog.entries());
        assertThat(Retirement.sweep(catalog, frontiers(1000, 0, 0)).entries()).isEqualTo(before);
    }

    @Test
    void aDroppedInputLastsUntilItsReadersFinishAndTheyUntilRetentionPasses() {
        catalog = new Catalog(100, catalog.nextId(), catalog.entries());
        run(REPLACE + "base AS SELECT 1 AS id, 2 AS total; DROP SUBSOURCE orders CASCADE");
        assertThat(catalog.live().all(Relation.class)).hasSize(3);

        catalog = Retirement.sweep(catalog, frontiers(200, 50, 99));
        assertThat(catalog.all(Stored.class))
                .as("with three generations and a subsource, which has ended and needs no mirror")
                .hasSize(7);
        catalog = Retirement.sweep(catalog, frontiers(200, 99, 100));
        assertThat(catalog.all(Stored.class)).hasSize(6).allMatch(View.class::isInstance);
        catalog = Retirement.sweep(catalog, frontiers(200, 100, 100));
        assertThat(catalog.entries()).allMatch(Catalog.Entry::isLive);
    }

    @Test
    void nothingOutlastsItsSource() {
        run(WIDER);
        stage(REPLACE + "apart AS SELECT total FROM orders");

        run("DROP SOURCE shop CASCADE");

        assertThat(catalog.entries()).isEmpty();
    }

    /** Every collection has the same since and upper. */
    private Frontiers frontiers(long clock, long since, long upper) {
        Map<Long, CollectionFrontier> collections = new HashMap<>();
        for (Catalog.Entry entry : catalog.entries()) {
            long end = entry.object() instanceof Relation && entry.isRetired() ? entry.changedAt() : NEVER;
            collections.put(entry.id(), new CollectionFrontier(0, since, upper, end, since, false, 0, 0, null));
        }
        return new Frontiers(clock, catalog.time(), collections, Map.of());
    }

    private Staging stage(String sql) {
        Staging staging = new Staging(complete(sql));
        catalog = staging.addTo(catalog, Duration.ofMillis(1));
        return staging;
    }
}
