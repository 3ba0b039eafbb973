package dev.freshet.ingest.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.ingest.TestUpstreams;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.upstream.GeneratedColumn;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.testkit.ResultColumn;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescribeTest {
    private static final AtomicInteger ROLES = new AtomicInteger();
    private static TestDatabase database;

    private final PostgresConnector connector = new PostgresConnector();

    @BeforeAll
    static void createDatabase() {
        database = TestPostgres.shared().newDatabase();
    }

    @BeforeEach
    void emptyDatabase() {
        database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    }

    @AfterEach
    void leavesNothingUpstream() {
        assertThat(database.rows("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"
                        + " UNION ALL SELECT pubname FROM pg_publication"))
                .isEmpty();
    }

    @Test
    void namesAnUnreachableHost() {
        TestDatabase stopped;
        try (TestPostgres server = TestPostgres.start(Map.of("wal_level", "replica"))) {
            stopped = server.newDatabase();
            assertRefused(
                    endpoint(stopped),
                    ErrorCode.UPSTREAM_CONFIGURATION,
                    "wal_level = replica",
                    "ALTER SYSTEM SET wal_level = logical;");
        }
        assertRefused(endpoint(stopped), ErrorCode.UPSTREAM_UNREACHABLE, ":" + stopped.port(), "host, port");
    }

    @Test
    void namesWhatTheServerLacks() {
        try (TestPostgres server = TestPostgres.start(Map.of("max_replication_slots", "2", "max_wal_senders", "1"))) {
            TestDatabase small = server.newDatabase();
            small.execute("SELECT pg_create_logical_replication_slot('freshet_own', 'pgoutput')");
            assertRefused(
                    endpoint(small),
                    ErrorCode.UPSTREAM_CONFIGURATION,
                    "too few free replication slots",
                    "SET max_replication_slots = 3;");
            // The source that owns the slot has room for its snapshots, and so gets as far as the next check.
            assertThatThrownBy(() -> connector
                            .describe(endpoint(small), null, "freshet_own")
                            .block())
                    .isInstanceOfSatisfying(
                            FreshetException.class, e -> assertThat(e.hint()).contains("SET max_wal_senders = 2;"));

            small.execute("COPY (SELECT WHERE false) TO '" + small.value("SHOW data_directory") + "/standby.signal'");
            server.restart();
            assertRefused(endpoint(small), ErrorCode.UPSTREAM_CONFIGURATION, "is a standby", "primary");
        }
    }

    @Test
    void namesAWrongOrMissingPassword() {
        String url = endpoint(database).url();
        FreshetException wrong = assertRefused(
                new Endpoint(url, "hunter2"), ErrorCode.UPSTREAM_AUTHENTICATION, "refused the password", "SECRET");
        assertThat(wrong).hasNoCause().message().doesNotContain("hunter2");
        assertRefused(new Endpoint(url, null), ErrorCode.UPSTREAM_AUTHENTICATION, "none was given", "SECRET");
    }

    @Test
    void namesAnUnknownDatabase() {
        assertRefused(
                new Endpoint(endpoint(database).url() + "%20x", database.password()),
                ErrorCode.UPSTREAM_CONFIGURATION,
                "database \"" + database.name() + " x\" does not exist",
                "pg_database");
    }

    @Test
    void refusesABadUrl() {
        Endpoint endpoint = new Endpoint(endpoint(database).url().replace("postgresql:", "mysql:"), null);
        assertRefused(endpoint, ErrorCode.INVALID_PARAMETER, "URL", "postgresql://");
    }

    @Test
    void eachPrivilegeHintMendsWhatItNames() {
        String role = "app_" + ROLES.incrementAndGet();
        database.execute("""
                CREATE ROLE %1$s LOGIN PASSWORD 'secret';
                CREATE TABLE t (id int PRIMARY KEY);
                REVOKE SELECT ON t FROM postgres;
                ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY""".formatted(role));
        Endpoint endpoint = new Endpoint(endpoint(database).url().replace("postgres@", role + "@"), "secret");

        for (String lack : List.of(
                "REPLICATION", "CREATE on database", "does not own", "USAGE", "lacks SELECT", "row-level security")) {
            runHint(assertRefused(endpoint, ErrorCode.UPSTREAM_PRIVILEGE, lack, role));
        }
        assertThat(connector.describe(endpoint, null, null).block().tables()).hasSize(1);
    }

    @Test
    void suggestsTheTableThatWasMeant() {
        database.execute("CREATE TABLE \"T\" (id int PRIMARY KEY)");
        assertRefused(endpoint(database), ErrorCode.UNKNOWN_NAME, "no table public.t", "Did you mean public.\"T\"?");
    }

    @Test
    void refusesAView() {
        database.execute("CREATE VIEW t AS SELECT 1");
        assertRefused(endpoint(database), ErrorCode.UPSTREAM_TABLE_UNUSABLE, "is a view", "MATERIALIZED VIEW");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            is unlogged           | CREATE UNLOGGED TABLE t (id int PRIMARY KEY)
            has no primary key    | CREATE TABLE t (id int UNIQUE)
            key is deferrable     | CREATE TABLE t (id int PRIMARY KEY DEFERRABLE)
            set to NOTHING        | CREATE TABLE t (id int PRIMARY KEY); ALTER TABLE t REPLICA IDENTITY NOTHING
            (part of public.t)    | CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE child () INHERITS (t)
            share no key          | CREATE TABLE t (id int PRIMARY KEY, n int); CREATE TABLE child (PRIMARY KEY (n)) INHERITS (t)
            """)
    void anUnusableTableIsRefusedByNameAndLeftOutOfAll(String why, String definition) {
        database.execute(definition);
        FreshetException refusal =
                assertRefused(endpoint(database), ErrorCode.UPSTREAM_TABLE_UNUSABLE, why, "ALTER TABLE public.");

        Description all = connector.describe(endpoint(database), null, null).block();
        assertThat(all.tables()).extracting(UpstreamTable::name).doesNotContain("t");
        assertThat(all.notices()).anyMatch(notice -> notice.contains(why) && notice.contains(refusal.hint()));

        runHint(refusal);
        assertThat(describeTable().name()).isEqualTo("t");
    }

    @Test
    void aVirtualColumnIsLeftOutAndRulesOutWholeRows() {
        assumeTrue(TestPostgres.shared().majorVersion() >= 18, "virtual columns came with PostgreSQL 18");
        database.execute("CREATE TABLE t (id int PRIMARY KEY, v int GENERATED ALWAYS AS (id + 1) VIRTUAL,"
                + " s int GENERATED ALWAYS AS (id + 2) STORED)");
        Description all = connector.describe(endpoint(database), null, null).block();
        assertThat(all.tables().get(0).columns()).extracting(UpstreamColumn::id).containsExactly("1", "3");
        assertThat(all.tables().get(0).generated())
                .map(GeneratedColumn::expression)
                .containsExactly("(id + 1)");

        database.execute("ALTER TABLE t REPLICA IDENTITY FULL");
        assertRefused(endpoint(database), ErrorCode.UPSTREAM_TABLE_UNUSABLE, "virtual generated", "IDENTITY DEFAULT");
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(delimiter = '|', textBlock = """
            [1, 0] | CREATE TABLE t (a int, b int, c int, PRIMARY KEY (b, a) INCLUDE (c))
            [0]    | CREATE TABLE t (a int PRIMARY KEY); ALTER TABLE t REPLICA IDENTITY FULL
            []     | CREATE TABLE t (a int PRIMARY KEY DEFERRABLE); ALTER TABLE t REPLICA IDENTITY FULL
            [1]    | CREATE TABLE t (a int PRIMARY KEY, b int NOT NULL UNIQUE); ALTER TABLE t REPLICA IDENTITY USING INDEX t_b_key
            [0]    | CREATE TABLE t (a int, b int) PARTITION BY LIST (b); CREATE TABLE p PARTITION OF t (PRIMARY KEY (a)) DEFAULT
            """)
    void theKeyIsWhatEveryMemberSendsAndKeepsUnique(String key, String definition) {
        database.execute(definition);
        assertThat(describeTable().key()).hasToString(key);
    }

    @Test
    void builtInTypesAreSpelledAsUpstreamSpellsThem() {
        String negativeScale = TestPostgres.shared().majorVersion() >= 15 ? "|numeric(5,-2)" : "";
        List<String> types = List.of(("bool|int2|int4|int8|float4|float8|numeric|numeric(12,2)|text|varchar"
                        + "|varchar(7)|char(3)|bytea|uuid|date|time|time(0)|timestamp(3)|timestamptz|interval"
                        + "|interval(2)|json|jsonb|varchar(7)[]|int4[][]|bit(3)|bit(3)[]|inet|timetz|int2vector"
                        + negativeScale)
                .split("\\|"));
        database.execute(IntStream.range(0, types.size())
                .mapToObj(index -> "c" + index + " " + types.get(index))
                .collect(Collectors.joining(", ", "CREATE TABLE t (", ", PRIMARY KEY (c0))")));

        assertThat(describeTable().columns())
                .extracting(column -> column.type().toString())
                .isEqualTo(database.columns("TABLE t").stream()
                        .map(ResultColumn::type)
                        .toList());
    }

    @Test
    void domainsAreTheirBasesAndEnumsHaveLabels() {
        database.execute("""
                CREATE TYPE mood AS ENUM ('sad', 'glad'); ALTER TYPE mood ADD VALUE 'so, so' BEFORE 'glad';
                CREATE DOMAIN percent AS numeric(5,2); CREATE DOMAIN share AS percent; CREATE DOMAIN list AS int[];
                CREATE TABLE t (a share PRIMARY KEY, b mood, c mood[], d percent[], e box[], f list[], g inet[])""");
        Type mood = Type.enumOf("mood", List.of("sad", "so, so", "glad"));

        assertThat(describeTable().columns())
                .extracting(UpstreamColumn::type)
                .containsExactly(
                        Type.numeric(5, 2),
                        mood,
                        Type.arrayOf(mood),
                        Type.arrayOf(Type.numeric(5, 2)),
                        Type.other("box[]"),
                        Type.other("list[]"),
                        Type.arrayOf(Type.other("inet")));
    }

    private static Endpoint endpoint(TestDatabase upstream) {
        return TestUpstreams.endpoint(upstream);
    }

    private static void runHint(FreshetException refusal) {
        database.execute(refusal.hint().substring(refusal.hint().indexOf("upstream: ") + "upstream: ".length()));
    }

    private UpstreamTable describeTable() {
        return TestUpstreams.describe(database, "t");
    }

    private FreshetException assertRefused(Endpoint endpoint, ErrorCode code, String detail, String hint) {
        FreshetException refusal = catchThrowableOfType(
                FreshetException.class,
                () -> connector
                        .describe(endpoint, List.of(new TableName(null, "t")), null)
                        .block());
        assertThat(refusal).hasMessageContaining(detail);
        assertThat(refusal.code()).isEqualTo(code);
        assertThat(refusal.hint()).contains(hint);
        return refusal;
    }
}
