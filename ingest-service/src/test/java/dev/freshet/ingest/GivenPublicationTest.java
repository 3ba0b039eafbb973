package dev.freshet.ingest;

import static dev.freshet.ingest.RunningIngest.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.PostgresConnector;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A role that owns nothing and may create nothing, with a publication that it is given. */
class GivenPublicationTest {
    private static final String NAME = "Their's, \"all\"";
    private static final String SQL_NAME = "\"Their's, \"\"all\"\"\"";
    private static final String PUBLICATIONS =
            "SELECT oid, xmin FROM pg_publication UNION ALL SELECT oid, xmin FROM pg_publication_rel";

    private static RunningIngest ingest;
    private static TestDatabase upstream;
    private static Endpoint endpoint;

    @BeforeAll
    static void start() {
        ingest = new RunningIngest();
        upstream = TestPostgres.shared().newDatabase();
        upstream.execute("""
                CREATE ROLE reader LOGIN REPLICATION PASSWORD 'secret';
                REVOKE ALL ON DATABASE %1$s FROM PUBLIC; GRANT CONNECT ON DATABASE %1$s TO reader""".formatted(upstream.name()));
        endpoint = new Endpoint(
                TestUpstreams.endpoint(upstream).url().replace("postgres@", "reader@"),
                "secret",
                Map.of("publication", NAME));
    }

    @AfterAll
    static void stop() {
        ingest.close();
    }

    @BeforeEach
    void createTables() {
        run("""
                DROP PUBLICATION IF EXISTS PUB; DROP SCHEMA public CASCADE; CREATE SCHEMA public;
                CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id);
                CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); CREATE TABLE rest PARTITION OF t DEFAULT;
                CREATE TABLE other (id int PRIMARY KEY); INSERT INTO t VALUES (1, 'a'), (11, 'b');
                GRANT USAGE ON SCHEMA public TO reader; GRANT SELECT ON t, low, rest TO reader""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            14 | TABLE t
            14 | TABLE low, rest, other
            14 | ALL TABLES
            15 | TABLES IN SCHEMA public
            """)
    void followsATableAndLeavesThePublicationAlone(int sinceVersion, String tables) {
        assumeTrue(TestPostgres.shared().majorVersion() >= sinceVersion);
        run("CREATE PUBLICATION PUB FOR " + tables);
        List<List<String>> before = upstream.rows(PUBLICATIONS);
        assertThat(describe(List.of(new TableName(null, "t"))).tables()).hasSize(1);

        Source source = ingest.createSource(endpoint);
        Mirror mirror = ingest.follow(source, upstream, "t");
        ingest.awaitSnapshot(mirror);
        run("INSERT INTO other VALUES (1); TRUNCATE low; UPDATE t SET id = 2; INSERT INTO t VALUES (12, 'c')");
        ingest.contents(mirror).assertEqualTo(upstream, "SELECT *, tableoid FROM t");

        drop(source);
        assertThat(upstream.rows(PUBLICATIONS)).isEqualTo(before);
    }

    @Test
    void aTableThatLeavesIsStaleAndCannotBeFollowedUntilItIsBack() {
        run("CREATE PUBLICATION PUB FOR TABLE t");
        Source source = ingest.createSource(endpoint);
        Mirror mirror = ingest.follow(source, upstream, "t");
        ingest.awaitSnapshot(mirror);

        run("ALTER PUBLICATION PUB DROP TABLE t; DELETE FROM t WHERE id = 1");
        assertThat(ingest.awaitStale(mirror)).contains("publication");
        assertThat(ingest.relocate(mirror).problem()).contains("does not have public.low");

        run("ALTER PUBLICATION PUB ADD TABLE t");
        ingest.contents(ingest.succeed(mirror)).assertEqualTo(upstream, "SELECT *, tableoid FROM t");
        drop(source);
    }

    @Test
    void allTablesAreThoseThatItHas() {
        run("CREATE PUBLICATION PUB FOR TABLE t");
        assertThat(describe(null).tables()).extracting(UpstreamTable::name).containsExactly("t");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            14 | leaves out some of        | CREATE PUBLICATION PUB FOR TABLE t WITH (publish = 'insert, update, delete')
            14 | does not have public.rest | CREATE PUBLICATION PUB FOR TABLE low
            14 | through its root          | CREATE PUBLICATION PUB FOR TABLE t WITH (publish_via_partition_root)
            14 | lacks SELECT              | CREATE PUBLICATION PUB FOR TABLE t; REVOKE SELECT ON low FROM reader
            15 | row filter                | CREATE PUBLICATION PUB FOR TABLE low WHERE (id > 1), rest
            15 | column list               | CREATE PUBLICATION PUB FOR TABLE low (id), rest
            18 | generated columns         | CREATE PUBLICATION PUB FOR TABLE t; ALTER TABLE t ADD g int GENERATED ALWAYS AS (id) STORED
            """)
    void refusesWhatWouldHideAChangeWithAHintThatMendsIt(int sinceVersion, String reason, String setUp) {
        assumeTrue(TestPostgres.shared().majorVersion() >= sinceVersion);
        run(setUp);
        assertThatThrownBy(() -> describe(null))
                .hasMessageContaining(reason)
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        refusal -> upstream.execute(refusal.hint().replace("Run upstream: ", "")));
        assertThat(describe(null).tables()).hasSize(1);
    }

    @Test
    void refusesAPublicationThatDoesNotExist() {
        assertThatThrownBy(() -> describe(List.of())).hasMessageContaining("no publication " + SQL_NAME);
    }

    private static Description describe(List<TableName> tables) {
        return new PostgresConnector().describe(endpoint, tables, null).block();
    }

    private static void drop(Source source) {
        ingest.drop(source);
        eventually().until(() -> ingest.store.catalog().retired().block().isEmpty());
    }

    private static void run(String script) {
        upstream.execute(script.replaceAll("\\bPUB\\b", SQL_NAME));
    }
}
