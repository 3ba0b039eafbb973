package dev.freshet.catalog.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.catalog.FakeIngest;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.sql.parse.Statements;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest {
    private static final String ODD = "\"Ware House\".\"it's \"\"odd\"\"\"";

    private final FakeIngest ingest = new FakeIngest();
    private Catalog catalog = Catalog.EMPTY;

    @BeforeEach
    void followTheShop() {
        run("CREATE SOURCE shop FROM POSTGRES 'postgresql://app:hunter2@db/shop' FOR ALL TABLES");
    }

    @Test
    void aSourceMakesItsSecretSchemasMirrorsAndSubsources() {
        Source shop = catalog.source("shop").orElseThrow();
        Subsource orders = subsource("orders");

        assertThat(names())
                .containsExactly(
                        "secret \"shop_password\"",
                        "source \"shop\"",
                        "subsource \"orders\"",
                        "schema \"Ware House\"",
                        "subsource \"Ware House.it's \"odd\"\"");
        assertThat(shop.url()).isEqualTo("postgresql://app@db/shop");
        assertThat(catalog.secret("shop_password").orElseThrow().id()).isEqualTo(shop.passwordSecretId());
        assertThat(orders.key()).containsExactly(1);
        assertThat(orders.upstreamColumns()).containsExactly("1", "2", "4", "5");
        assertThat(catalog.get(Mirror.class, orders.mirrorId()).table()).isEqualTo(ingest.tables.get(0));
    }

    @Test
    void intoAndAsChooseTheNames() {
        Result result = run("""
                CREATE SOURCE a FROM POSTGRES 'postgresql://db/a' FOR ALL TABLES INTO eu;
                CREATE SOURCE b FROM POSTGRES 'postgresql://db/b' FOR TABLES (orders, orders AS again) INTO us""");

        assertThat(names())
                .contains(
                        "subsource \"eu.orders\"",
                        "subsource \"eu.it's \"odd\"\"",
                        "subsource \"us.orders\"",
                        "subsource \"us.again\"");
        assertThat(result.notices()).containsExactly("table public.notes has no key and is left out");
    }

    @Test
    void twoTablesThatWouldShareANameAreBothNamed() {
        ingest.tables.add(FakeIngest.table("3", "old", "orders", List.of(), new UpstreamColumn("1", "id", Type.TEXT)));

        assertThat(failure("CREATE SOURCE a FROM POSTGRES 'postgresql://db/a' FOR ALL TABLES INTO eu"))
                .hasMessageContainingAll("old.orders", "public.orders", "eu.orders");
    }

    @Test
    void subsourcesShareAMirrorOfWhatTheyReadAndTheKey() {
        run("""
                CREATE SOURCE bare FROM POSTGRES 'postgresql://db/shop';
                CREATE SUBSOURCE slim AS SELECT total::numeric AS amount FROM bare.public.orders""");

        Subsource slim = subsource("slim");
        Mirror mirror = catalog.get(Mirror.class, slim.mirrorId());
        assertThat(slim.columns()).containsExactly(new Field("amount", Type.NUMERIC));
        assertThat(slim.key()).isEmpty();
        assertThat(mirror.table().columns()).map(UpstreamColumn::name).containsExactly("id", "total");
        assertThat(mirror.table().key()).containsExactly(0);

        run("CREATE SUBSOURCE ids AS SELECT id FROM bare.public.orders");
        assertThat(subsource("ids").mirrorId()).isEqualTo(mirror.id());

        run("""
                CREATE SUBSOURCE paid AS SELECT paid FROM bare.public.orders;
                CREATE SUBSOURCE keyed AS SELECT paid, code::int, id::bigint FROM bare.public.orders""");
        Subsource keyed = subsource("keyed");
        assertThat(keyed.key()).containsExactly(2);
        assertThat(keyed.upstreamColumns()).containsExactly("5", "1", "2");
        assertThat(subsource("slim")).isEqualTo(slim.movedTo(keyed.mirrorId(), slim.upstreamColumns()));
        assertThat(catalog.dependents(Mirror.class, slim.sourceId()))
                .map(each -> each.table().columns().size())
                .as("the one that still feeds, and one successor")
                .containsExactly(2, 4);
    }

    @Test
    void aViewIsBoundToWhatItsTransactionMadeBeforeIt() {
        run("""
                CREATE MATERIALIZED VIEW sums (label) AS SELECT code, sum(total) FROM orders GROUP BY code;
                CREATE MATERIALIZED VIEW big AS SELECT label FROM sums WHERE sum > 10""");

        View sums = catalog.all(View.class).get(0);
        assertThat(sums.columns()).map(Field::name).containsExactly("label", "sum");
        assertThat(sums.key()).containsExactly(0);
        assertThat(sums.inputs()).containsExactly(subsource("orders").id());
        assertThat(catalog.all(View.class).get(1).inputs()).containsExactly(sums.id());
    }

    @Test
    void anIndexWithoutANameGetsAFreeOne() {
        run("CREATE INDEX ON orders (paid, code); CREATE INDEX ON orders (paid, code)");

        assertThat(catalog.all(Index.class))
                .allSatisfy(index -> assertThat(index.key()).containsExactly(3, 0))
                .map(index -> index.name().name())
                .containsExactly("orders_paid_code_idx", "orders_paid_code_idx1");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -- nothing                                                   | INVALID_STATEMENT | no statement
            CREATE SCHEMA a; SELECT 1                                    | INVALID_STATEMENT | only statement
            CREATE SCHEMA public                                         | NAME_TAKEN        | "public"
            CREATE SCHEMA freshet                                        | NAME_TAKEN        | "freshet"
            CREATE SECRET shop_password AS 'x'                           | NAME_TAKEN        | shop_password
            CREATE SOURCE shop FROM POSTGRES 'postgresql://db'           | NAME_TAKEN        | source "shop"
            CREATE SOURCE b FROM POSTGRES 'postgresql://db' FOR ALL TABLES | NAME_TAKEN      | subsource "orders"
            CREATE SOURCE b FROM POSTGRES 'postgresql://db' INTO freshet | INVALID_STATEMENT | reserved
            CREATE SOURCE b FROM POSTGRES 'postgresql://db' WITH (password = SECRET k) | UNKNOWN_NAME | secret "k"
            CREATE SOURCE b FROM POSTGRES 'postgresql://a:b@db' WITH (password = SECRET k) | INVALID_STATEMENT | both
            CREATE SECRET b_password AS 'x'; CREATE SOURCE b FROM POSTGRES 'postgresql://a:b@db' | NAME_TAKEN | b_password
            ALTER SOURCE gone PAUSE                                      | UNKNOWN_NAME      | source "gone"
            CREATE SUBSOURCE s AS SELECT * FROM gone.public.orders       | UNKNOWN_NAME      | source "gone"
            CREATE SUBSOURCE no.s AS SELECT * FROM shop.public.orders    | UNKNOWN_NAME      | schema "no"
            CREATE SUBSOURCE s AS SELECT nmae FROM shop.public.orders    | UNKNOWN_NAME      | nmae
            CREATE SUBSOURCE s AS SELECT id, id FROM shop.public.orders  | INVALID_STATEMENT | more than once
            CREATE SUBSOURCE s AS SELECT sum(id) FROM shop.public.orders | INVALID_STATEMENT | aggregate functions
            CREATE SUBSOURCE s AS SELECT (SELECT 1) FROM shop.public.orders | UNSUPPORTED | a subquery
            CREATE SUBSOURCE s AS SELECT now() FROM shop.public.orders | UNSUPPORTED | the current time
            CREATE INDEX orders ON orders (id)                           | NAME_TAKEN        | subsource "orders"
            CREATE INDEX ON orders (nmae)                                | UNKNOWN_NAME      | nmae
            CREATE INDEX ON gone (id)                                    | UNKNOWN_NAME      | gone
            CREATE INDEX ON freshet.sources (name)                       | INVALID_STATEMENT | reserved
            CREATE INDEX i ON orders (id); CREATE MATERIALIZED VIEW i AS SELECT 1 | NAME_TAKEN | index "i"
            CREATE MATERIALIZED VIEW freshet.v AS SELECT 1               | INVALID_STATEMENT | reserved
            CREATE MATERIALIZED VIEW v AS SELECT name FROM freshet.sources | UNSUPPORTED     | freshet.sources
            CREATE MATERIALIZED VIEW v AS SELECT id, id FROM orders      | INVALID_STATEMENT | more than once
            CREATE MATERIALIZED VIEW v (a, b) AS SELECT id FROM orders   | INVALID_STATEMENT | column names
            DROP SOURCE shop                                             | HAS_DEPENDENTS    | subsource "orders"
            DROP SOURCE shop                                             | HAS_DEPENDENTS    | CASCADE
            DROP SECRET shop_password                                    | HAS_DEPENDENTS    | source "shop"
            DROP SCHEMA "Ware House"                                     | HAS_DEPENDENTS    | odd
            CREATE MATERIALIZED VIEW v AS SELECT id FROM orders; DROP SUBSOURCE orders | HAS_DEPENDENTS | view "v"
            DROP SCHEMA IF EXISTS public CASCADE                         | INVALID_STATEMENT | built in
            DROP MATERIALIZED VIEW IF EXISTS orders                      | INVALID_STATEMENT | subsource "orders"
            DROP INDEX gone                                              | UNKNOWN_NAME      | index "gone"
            SHOW CREATE SECRET shop_password                             | UNSUPPORTED       | SHOW CREATE SECRET
            SHOW CREATE SOURCE gone                                      | UNKNOWN_NAME      | source "gone"
            """)
    void refusesByName(String sql, ErrorCode code, String named) {
        FreshetException failure = failure(sql);

        assertThat(failure.code()).as(failure.detail()).isEqualTo(code);
        assertThat(failure.detail()).contains(named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE SCHEMA "🔑"; CREATE MATERIALIZED VIEW v AS SELECT nmae FROM orders | nmae
            CREATE SCHEMA "🔑"; CREATE MATERIALIZED VIEW v AS SELECT * FROM freshet.sources | freshet
            CREATE SCHEMA a;  DROP INDEX gone                                         | DROP
            """)
    void aFailurePointsIntoTheRequest(String sql, String word) {
        assertThat(failure(sql).position()).isEqualTo(sql.codePointCount(0, sql.indexOf(word)) + 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE SCHEMA IF NOT EXISTS public",
                "CREATE SECRET IF NOT EXISTS shop_password AS 'other'",
                "CREATE SOURCE IF NOT EXISTS shop FROM POSTGRES 'postgresql://app:other@db/shop' FOR ALL TABLES",
                "CREATE SUBSOURCE IF NOT EXISTS orders AS SELECT id FROM shop.public.orders",
                "CREATE MATERIALIZED VIEW IF NOT EXISTS orders AS SELECT 1",
                "CREATE INDEX IF NOT EXISTS orders ON orders (id)",
                "DROP SOURCE IF EXISTS gone",
                "DROP SUBSOURCE IF EXISTS gone.gone"
            })
    void skipsWithANoticeAndAsksNoUpstream(String sql) {
        Transaction transaction = new Transaction(
                catalog, Statements.parse(sql), new Inputs(value -> value, value -> value, file -> file));

        assertThat(transaction.advance()).isEmpty();
        assertThat(transaction.changesAnything()).isFalse();
        assertThat(transaction.result(0).notices()).singleElement().asString().contains("skipping");
    }

    @Test
    void cascadeReachesEveryDependentAndTheSourcesOwnSecret() {
        run("""
                CREATE MATERIALIZED VIEW v AS SELECT id FROM orders;
                CREATE MATERIALIZED VIEW w AS SELECT id FROM v;
                CREATE INDEX ON w (id)""");

        Result result = run("DROP SOURCE shop CASCADE");

        assertThat(catalog.all(CatalogObject.class)).hasSize(1);
        assertThat(names()).containsExactly("schema \"Ware House\"");
        assertThat(result.notices()).singleElement().asString().contains("\"orders\"", "\"v\"", "\"w\"");
    }

    @Test
    void anIndexGoesWithItsRelationWithoutCascade() {
        run("CREATE INDEX ON orders (paid); DROP SUBSOURCE orders");

        assertThat(catalog.all(Index.class)).isEmpty();
    }

    @Test
    void aSecretStaysIfAnotherSourceUsesItOrItIsNotTheSourcesOwn() {
        run("""
                CREATE SOURCE twin FROM POSTGRES 'postgresql://db' WITH (password = SECRET shop_password);
                DROP SOURCE shop CASCADE;
                DROP SOURCE twin""");

        assertThat(catalog.secret("shop_password")).isPresent();
    }

    @Test
    void aDryRunListsTheNetChanges() {
        Transaction transaction = complete("""
                DROP SUBSOURCE orders; ALTER SOURCE shop PAUSE; CREATE SCHEMA a; CREATE SCHEMA b; DROP SCHEMA b""");

        assertThat(transaction.dryRunResult().rows())
                .containsExactly(
                        List.of("drop subsource \"orders\""),
                        List.of("alter source \"shop\""),
                        List.of("create schema \"a\""));
    }

    @Test
    void showCreateSpellsOutColumnsAndTypes() {
        assertThat(run("SHOW CREATE SUBSOURCE orders").rows())
                .containsExactly(List.of("CREATE SUBSOURCE orders AS SELECT code::character varying(8), id::integer,"
                        + " total::numeric(12,2), paid::boolean FROM shop.public.orders"));
        assertThat(run("SHOW CREATE SOURCE shop").rows())
                .hasSize(3)
                .startsWith(List.of("CREATE SOURCE shop FROM POSTGRES 'postgresql://app@db/shop'"
                        + " WITH (password = SECRET shop_password)"));
    }

    @Test
    void showCreateAllRebuildsTheSameCatalogAfterUpstreamHasGrown() {
        run("CREATE SCHEMA sales; ALTER SOURCE shop PAUSE;"
                + "CREATE SUBSOURCE sales.slim AS SELECT code::int AS \"No.\", id FROM shop.public.orders;"
                + "CREATE MATERIALIZED VIEW \"Moods\" (n) AS SELECT count(*), \"select\" FROM " + ODD
                + " GROUP BY 2 -- c\n;"
                + "CREATE INDEX ON sales.slim (\"No.\"); CREATE INDEX \"order\" ON \"Moods\" (n)");
        Map<QualifiedName, List<Field>> original = columnsByName();
        List<String> recipe =
                run("SHOW CREATE ALL").rows().stream().map(row -> row.get(0)).toList();
        UpstreamColumn gained = new UpstreamColumn("9", "gained", Type.TEXT);
        List<UpstreamColumn> columns = ingest.tables.get(0).columns();
        ingest.tables.set(
                0,
                FakeIngest.table(
                        "1",
                        "public",
                        "orders",
                        List.of(1),
                        columns.get(0),
                        columns.get(1),
                        columns.get(2),
                        columns.get(3),
                        gained));
        ingest.tables.add(FakeIngest.table("3", "public", "gained", List.of(0), gained));

        catalog = Catalog.EMPTY;
        run("CREATE SECRET shop_password AS 'hunter2';" + String.join(";", recipe));

        assertThat(columnsByName()).isEqualTo(original);
        assertThat(run("SHOW CREATE ALL").rows()).map(row -> row.get(0)).isEqualTo(recipe);
    }

    private Map<QualifiedName, List<Field>> columnsByName() {
        return catalog.all(Relation.class).stream().collect(Collectors.toMap(Relation::name, Relation::columns));
    }

    private Result run(String sql) {
        Transaction transaction = complete(sql);
        catalog = transaction.draft();
        return transaction.result(0);
    }

    private FreshetException failure(String sql) {
        return catchThrowableOfType(FreshetException.class, () -> complete(sql));
    }

    private Transaction complete(String sql) {
        Inputs inputs = new Inputs(value -> "sealed " + value.length(), value -> value, file -> file);
        return ingest.complete(catalog, sql, inputs);
    }

    private Subsource subsource(String name) {
        return (Subsource) catalog.relation(new QualifiedName("public", name)).orElseThrow();
    }

    private List<String> names() {
        return catalog.all(CatalogObject.class).stream()
                .filter(object -> !(object instanceof Mirror))
                .map(object -> ObjectNames.of(object).toString())
                .toList();
    }
}
