package dev.freshet.query;

import static dev.freshet.query.ServedStore.LEASE;
import static dev.freshet.query.ServedStore.STORE;
import static dev.freshet.query.ServedStore.await;
import static dev.freshet.query.ServedStore.insert;
import static dev.freshet.query.ServedStore.newSubsource;
import static dev.freshet.query.ServedStore.post;
import static dev.freshet.query.ServedStore.sendSql;
import static dev.freshet.query.ServedStore.sql;
import static dev.freshet.query.ServedStore.upstreamSequence;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.query.ServedStore.Response;
import dev.freshet.store.source.Boundary;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

class SqlRouteTest {
    private static final Field ID = new Field("id", Type.INTEGER);

    @Test
    void writesValuesInBothFormatsWithEveryDigit() {
        String query = """
                {"sql": "SELECT $1::numeric AS n, $2::int[] AS a, $3::jsonb AS j, $4::text AS \\"q\\"\\"\\", $5::bool AS b", "format": "%s",
                 "params": [12345678901234567890.10, [1, null], {"k": [1.50]}, null, true]}""";

        assertThat(post(query.formatted("json")).join().body())
                .startsWith("{\"columns\":[{\"name\":\"n\",\"type\":\"numeric\"},")
                .contains(
                        "\"name\":\"q\\\"\"",
                        "\"rows\":[[12345678901234567890.10,[1,null],{\"k\": [1.50]},null,true]]");
        assertThat(post(query.formatted("text")).join().rows())
                .containsExactly(Arrays.asList("12345678901234567890.10", "{1,NULL}", "{\"k\": [1.50]}", null, "t"));
    }

    @Test
    void handsEverythingButOneQueryToTheCatalog() {
        Response response = sql("CREATE SCHEMA a", "dryRun", true);

        assertThat(response.rows()).containsExactly(List.of("CREATE SCHEMA a", "true"));
        assertThat(response.body()).endsWith("\"time\":7,\"notices\":[\"noted\"]}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                 | 400 | sql
            {"sql": "SELECT 1", "asof": 1}                     | 400 | asof
            {"sql": "SELECT 1", "asOf": "last week"}           | 400 | ISO 8601
            {"sql": "SELECT 1", "asOf": "infinity"}            | 400 | ISO 8601
            {"sql": "SELECT 1", "asOf": 1, "minTime": 2}       | 400 | minTime
            {"sql": "SELECT 1", "format": "csv"}               | 400 | format
            {"sql": "SELECT 1", "timeoutSeconds": 0}           | 400 | timeoutSeconds
            {"sql": "SELECT 1", "params": [1]}                 | 400 | takes 0 parameters
            {"sql": "SELECT $1::int", "params": ["x"]}         | 400 | $1
            {"sql": "DROP SCHEMA a", "asOf": 1}                | 400 | asOf
            {"sql": "SELEC 1"}                                 | 400 | "position":1
            {"sql": "SELECT * FROM nowhere"}                   | 400 | nowhere
            {"sql": "SELECT 1 / $1", "params": [0]}            | 422 | division by zero
            """)
    void refusesByName(String request, int status, String mention) {
        assertRefused(post(request).join(), status, mention);
    }

    @Test
    void readsThePastBackToSince() {
        Subsource table = newSubsource("past", ID);
        long since = insert(table, "SELECT 1");
        long second = insert(table, "SELECT 2");
        newSubsource("later", ID);

        assertThat(sql("SELECT count(*) FROM past", "minTime", second).rows()).containsExactly(List.of("2"));
        assertThat(sql("SELECT * FROM past", "asOf", second - 1).rows()).containsExactly(List.of("1"));
        assertThat(sql(
                                "SELECT * FROM past",
                                "asOf",
                                Instant.EPOCH.plus(since, ChronoUnit.MICROS).toString())
                        .json()
                        .get("time")
                        .asLong())
                .isEqualTo(since);
        assertRefused(sql("SELECT * FROM past", "asOf", since - 1), 410, "since is " + since);
        assertRefused(sql("SELECT * FROM past", "asOf", 1), 410, "since is " + since);
        assertRefused(sql("SELECT * FROM later", "asOf", second), 400, "later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"asOf", "minTime"})
    void theFutureIsAwaited(String field) {
        assertRefused(
                sql("SELECT 1", field, "2999-01-01T00:00:00Z", "timeoutSeconds", 0.5), 504, "the clock to reach time");
    }

    @Test
    void aReadWaitsForItsRelationToLoadAndSaysHowFarThatIs() {
        Subsource table = newSubsource("slow", ID);
        Mirror mirror = await(STORE.catalog().current()).get(Mirror.class, table.mirrorId());
        await(STORE.snapshots().begin(LEASE, mirror, 900));
        CompletableFuture<Response> patient = sendSql("SELECT * FROM slow");

        assertThat(sql("SELECT status, loaded_rows, estimated_rows FROM freshet.relations WHERE name = 'slow'")
                        .rows())
                .containsExactly(List.of("loading", "0", "900"));
        assertRefused(sql("SELECT * FROM slow", "timeoutSeconds", 1), 504, "to load; 0 of about 900 rows");
        insert(table, "SELECT 5");
        assertThat(patient.join().rows()).containsExactly(List.of("5"));
    }

    @Test
    void anUpstreamReadOutlastsARestartOfIngestAndWaitsForTheLog() {
        Subsource table = newSubsource("behind", ID);
        insert(table, "SELECT 1");
        long sequence =
                await(await(STORE.log().open(LEASE, table.sourceId())).append(Map.of(), new Boundary(10, 10), ""));
        AtomicInteger calls = new AtomicInteger();
        upstreamSequence = Mono.defer(() -> calls.getAndIncrement() == 0
                ? Mono.error(new FreshetException(ErrorCode.SERVICE_UNAVAILABLE, "away"))
                : Mono.just(sequence));
        CompletableFuture<Response> patient = sendSql("SELECT count(*) FROM behind", "consistency", "upstream");

        assertRefused(
                sql("SELECT * FROM behind", "consistency", "upstream", "timeoutSeconds", 1.5), 504, "1 entries to go");
        insert(table, "SELECT 2", 1);
        assertThat(patient.join().rows()).containsExactly(List.of("2"));
    }

    @Test
    void aResyncingSourceAnswersAtItsLastGoodTimeAndSaysSo() {
        Subsource table = newSubsource("held", ID);
        insert(table, "SELECT 1");
        STORE.marks()
                .markStale(
                        LEASE, table.mirrorId(), new FreshetException(ErrorCode.UPSTREAM_CHANGED, "its slot is lost"))
                .block();
        Catalog base = await(STORE.catalog().current());
        Mirror successor = new Mirror(
                base.nextId(),
                table.sourceId(),
                base.get(Mirror.class, table.mirrorId()).table());
        ServedStore.redefine(successor);
        ServedStore.redefine(table.movedTo(successor.id(), table.upstreamColumns()));
        await(STORE.snapshots().begin(LEASE, successor, 900));

        Response held = sql("SELECT * FROM held");
        assertThat(held.rows()).containsExactly(List.of("1"));
        assertThat(held.json().get("notices").toString()).contains("is resyncing", "its slot is lost");
        assertRefused(sql("SELECT * FROM held", "maxStalenessSeconds", 5), 503, "resyncing");
        for (String system : List.of("sources", "relations")) {
            assertThat(sql("SELECT status, error, loaded_rows, estimated_rows FROM freshet." + system
                                    + " WHERE name = 'held'")
                            .rows())
                    .containsExactly(List.of("resyncing", "its slot is lost", "0", "900"));
        }

        insert(table.movedTo(successor.id(), table.upstreamColumns()), "SELECT 2");
        assertThat(sql("SELECT * FROM held").json().get("notices")).isEmpty();
        assertThat(
                        sql("SELECT error IS NULL, last_error, last_error_at > now() - interval '1 hour' FROM freshet.sources WHERE name = 'held' AND status <> 'resyncing'")
                                .rows())
                .singleElement()
                .satisfies(row -> assertThat(String.join(" ", row)).matches("t(rue)? its slot is lost t(rue)?"));
    }

    @Test
    void aBrokenSubsourceFailsItsReadsFromThenUntilItHeals() {
        Subsource table = newSubsource("broken", ID);
        long before = insert(table, "SELECT 1");
        BatchBuilder error = new BatchBuilder(RowError.TYPES, 1);
        new RowError(ErrorCode.UPSTREAM_CHANGED, "its column is gone", null, null).appendTo(error, 1);
        Delta breakage =
                new Delta(Run.empty(RowOrder.of(table.types(), table.key())), Run.of(Delta.ERROR_ORDER, error.build()));
        ServedStore.redefine(table.brokenBy("its column is gone"));
        long broke = ServedStore.commit(table, breakage, 0, 0);

        assertRefused(sql("SELECT * FROM broken WHERE id = 7"), 409, "its column is gone");
        assertThat(sql("SELECT * FROM broken", "asOf", before).rows()).hasSize(1);
        assertThat(sql("SELECT status FROM freshet.relations WHERE name = 'broken'")
                        .rows())
                .containsExactly(List.of("failed"));

        ServedStore.redefine(table);
        assertRefused(sql("SELECT * FROM broken", "timeoutSeconds", 0.3), 504, "to load");
        ServedStore.commit(table, breakage.negate(), 0, table.mirrorId());
        assertThat(sql("SELECT * FROM broken").rows()).hasSize(1);
        assertRefused(sql("SELECT * FROM broken", "asOf", broke), 409, "its column is gone");
    }

    @Test
    void aPausedSourceIsANoticeOrTooStale() {
        Subsource table = newSubsource("resting", ID);
        insert(table, "SELECT 1");
        Catalog base = await(STORE.catalog().current());
        Source paused =
                new Source(table.sourceId(), "resting", SourceKind.POSTGRES, "postgresql://db/shop", null, true);
        await(STORE.catalog().commit(base, base.with(paused), List.of("ALTER SOURCE resting PAUSE"), "tester"));

        assertThat(sql("SELECT * FROM resting").json().get("notices").toString())
                .contains("resting", "paused");
        assertRefused(sql("SELECT * FROM resting", "maxStalenessSeconds", 5), 503, "paused");
        assertThat(sql("SELECT kind, status FROM freshet.sources WHERE name = 'resting'")
                        .rows())
                .containsExactly(List.of("postgres", "paused"));
        assertThat(sql("SELECT who, statement FROM freshet.commands ORDER BY time DESC LIMIT 1")
                        .rows())
                .containsExactly(List.of("tester", "ALTER SOURCE resting PAUSE"));
        assertThat(sql("SELECT schema, position, name, type FROM freshet.columns WHERE relation = 'resting'")
                        .rows())
                .containsExactly(List.of("public", "1", "id", "integer"));
    }

    @Test
    void longReadsEndAtTheirLimits() {
        Subsource table = newSubsource("wide", ID, new Field("shelf", Type.INTEGER), new Field("note", Type.TEXT));
        insert(table, "SELECT n, 1, repeat('x', 100) FROM generate_series(1, 50000) n");
        Catalog base = await(STORE.catalog().current());
        await(STORE.catalog()
                .commit(
                        base,
                        base.with(new Index(
                                base.nextId(), new QualifiedName("public", "by_shelf"), table.id(), List.of(1))),
                        List.of(),
                        "tester"));

        assertThat(sql("SELECT id FROM wide WHERE shelf = $1", "params", List.of(1))
                        .rows())
                .hasSize(50_000);
        assertRefused(sql("SELECT a.note, b.note FROM wide a, wide b"), 413, "64 MB");
        assertRefused(
                sql("SELECT sum(a.id % b.id + c.id) FROM wide a, wide b, wide c", "timeoutSeconds", 1),
                504,
                "the query to finish");
    }

    private static void assertRefused(Response response, int status, String mention) {
        assertThat(response.body()).contains(mention);
        assertThat(response.status()).isEqualTo(status);
    }
}
