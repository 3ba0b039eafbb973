package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.postgres.connection.PromptPool;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.testkit.Certificate;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

/** Each {@code sslmode} means the same to both drivers. */
class TlsTest {
    private static final String IS_ENCRYPTED = "SELECT ssl::int::int8 FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

    private static TestPostgres server;
    private static TestDatabase database;
    private static Certificate own;
    private static Certificate other;

    @BeforeAll
    static void startServer(@TempDir Path folder) throws Exception {
        own = Certificate.make(folder, "own");
        other = Certificate.make(folder, "other");
        server = TestPostgres.start(Map.of());
        database = server.newDatabase();
        // The server writes the files, so that they are its own.
        Map.of("server.crt", own.text(), "server.key", own.key())
                .forEach((file, text) -> database.execute("COPY (SELECT string_to_table('" + text
                        + "', E'\\n')) TO PROGRAM 'umask 077; cat > " + file + "'"));
        database.execute("ALTER SYSTEM SET ssl = on");
        server.restart();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            127.0.0.1, sslmode=disable,                       0
            127.0.0.1, sslmode=allow,                         0
            127.0.0.1, sslmode=prefer&sslrootcert=OTHER,      1
            127.0.0.1, sslmode=require,                       1
            127.0.0.1, sslmode=require&sslrootcert=OWN,       1
            127.0.0.1, sslmode=verify-ca&sslrootcert=OWN,     1
            localhost, sslmode=verify-full&sslrootcert=OWN,   1
            """)
    void connects(String host, String options, long encrypted) {
        assertThat(inBothDrivers(database, host, options))
                .allSatisfy(query -> assertThat(query.block()).isEqualTo(encrypted));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            localhost, sslmode=require&sslrootcert=OTHER,      TLS with
            localhost, sslmode=verify-ca&sslrootcert=OTHER,    TLS with
            localhost, sslmode=verify-ca,                      certification path
            localhost, sslrootcert=system,                     certification path
            localhost, sslmode=verify-full&sslrootcert=OTHER,  TLS with
            127.0.0.1, sslmode=verify-full&sslrootcert=OWN,    could not be verified
            localhost, sslmode=verify-ca&sslrootcert=OWN.gone, cannot be read
            """)
    void refuses(String host, String options, String reason) {
        assertRefused(inBothDrivers(database, host, options), reason);
    }

    @Test
    void neverFallsBackWhenTlsIsRequired() {
        TestDatabase plain = TestPostgres.shared().newDatabase();
        assertRefused(inBothDrivers(plain, plain.host(), "sslmode=require"), "TLS with");
    }

    @Test
    void aSourceIsFollowedOverTls() {
        database.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        try (RunningIngest ingest = new RunningIngest()) {
            Endpoint endpoint = endpoint(database, "localhost", "sslmode=verify-full&sslrootcert=OWN");
            var mirror = ingest.follow(ingest.createSource(endpoint), database, "t");
            ingest.awaitSnapshot(mirror);
            database.execute("INSERT INTO t VALUES (2)");

            ingest.contents(mirror).assertEqualTo(database, "SELECT *, tableoid FROM t");
            assertThat(database.rows("SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)"
                            + " WHERE application_name IN ('freshet stream', 'freshet marker', 'freshet catalog')"))
                    .containsExactly(List.of("t"));
        }
    }

    private static void assertRefused(List<Mono<Long>> queries, String reason) {
        assertThat(queries)
                .allSatisfy(query -> assertThatThrownBy(query::block)
                        .isInstanceOf(FreshetException.class)
                        .hasMessageContaining(reason));
    }

    private static List<Mono<Long>> inBothDrivers(TestDatabase target, String host, String options) {
        Address address = new Address(endpoint(target, host, options));
        return List.of(
                Mono.using(() -> Link.prompt(address, "test"), link -> link.call(sql -> sql.number(IS_ENCRYPTED))),
                Mono.using(() -> new PromptPool(address, "test"), pool -> pool.number(IS_ENCRYPTED)));
    }

    private static Endpoint endpoint(TestDatabase target, String host, String options) {
        String query = options.replace("OWN", own.file().toString())
                .replace("OTHER", other.file().toString());
        return new Endpoint(
                "postgresql://postgres@" + host + ":" + target.port() + "/" + target.name() + "?" + query,
                target.password());
    }
}
