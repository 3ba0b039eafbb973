package dev.freshet.catalog.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.catalog.FakeIngest;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.parse.Statements;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceKindsTest extends InMemoryCatalog {
    private static final String SECRETS = "CREATE SECRET pass AS 'hunter2'; CREATE SECRET pem AS 'hunter3';";
    private static final String CRM =
            "CREATE OR REPLACE SOURCE crm FROM MYSQL 'mysql://app@db/Music' WITH (password = SECRET pass) ";
    private static final String BUS = "CREATE OR REPLACE SOURCE bus FROM KAFKA 'a:9092,[::1]:9093'"
            + " WITH (password = SECRET pass, ssl_key = SECRET pem, security_protocol = 'sasl_ssl', username = 'it''s')";

    @BeforeEach
    void create() {
        ingest.tables.clear();
        ingest.tables.add(FakeIngest.table(
                "album", "Music", "Album", List.of(0), new UpstreamColumn("AlbumId", "AlbumId", Type.INTEGER)));
        ingest.tables.add(FakeIngest.table(
                "clicks",
                UpstreamTable.NO_SCHEMA,
                "web.clicks",
                List.of(0),
                new UpstreamColumn("key", "key", Type.TEXT),
                new UpstreamColumn("value", "value", Type.TEXT)));
        run(SECRETS + CRM + ";" + BUS);
    }

    @Test
    void optionsReachIngestWithTheirSecrets() {
        assertThat(Sources.upstreamOf(catalog, catalog.source("bus").orElseThrow())
                        .options())
                .isEqualTo(new SourceOptions<>(
                        Map.of("security_protocol", "sasl_ssl", "username", "it's"),
                        Map.of("password", "hunter2", "ssl_key", "hunter3")));
    }

    @Test
    void aSecretIsHeldForAsLongAsAnOptionNamesIt() {
        run("ALTER SOURCE bus SET URL 'b:1, c:2'");
        assertThatThrownBy(() -> complete("DROP SECRET pem")).hasMessageContaining("bus");

        run("CREATE OR REPLACE SOURCE bus FROM KAFKA 'b:1,c:2'; DROP SECRET pem");
        assertThat(rows("SHOW CREATE SOURCE bus")).containsExactly("CREATE SOURCE bus FROM KAFKA 'b:1,c:2'");
    }

    @Test
    void showCreateAllRebuildsEveryKind() {
        run(
                "ALTER SOURCE crm ADD TABLE Album; CREATE SUBSOURCE clicks WITH (envelope = 'upsert', value_format = 'text') AS SELECT key FROM bus.\"web.clicks\"");
        List<String> recipe = rows("SHOW CREATE ALL");
        assertThat(recipe)
                .contains(
                        BUS.replace(" OR REPLACE", ""),
                        "CREATE SUBSOURCE album AS SELECT \"AlbumId\"::integer FROM crm.\"Music\".\"Album\"",
                        "CREATE SUBSOURCE clicks WITH (envelope = 'upsert', key_format = 'text', value_format = 'text') AS SELECT key::text FROM bus.\"web.clicks\"");

        catalog = Catalog.EMPTY;
        run(SECRETS + String.join(";", recipe));
        assertThat(rows("SHOW CREATE ALL")).isEqualTo(recipe);
    }

    @Test
    void aTopicHasOneWholeMirrorForEachDecoding() {
        String define = "CREATE OR REPLACE SUBSOURCE %s AS SELECT key FROM bus.\"web.clicks\";";
        run(define.formatted("plain")
                + define.formatted("stated WITH (envelope = 'append')")
                + define.formatted("latest WITH (envelope = 'upsert')"));

        assertThat(catalog.all(Mirror.class))
                .map(Mirror::table)
                .allSatisfy(table -> assertThat(table.columns()).hasSize(2))
                .map(table -> table.decoding().envelope())
                .containsExactlyInAnyOrder(Decoding.Envelope.APPEND, Decoding.Envelope.UPSERT);
        assertThat(complete(define.formatted("stated")).changesAnything()).isFalse();
    }

    @Test
    void aListedTableIsKnownAgainAsItWasWritten() {
        String lists = CRM + "FOR TABLES (Album);" + BUS + " FOR TABLES (\"web.clicks\" AS clicks)";
        run(lists);

        Transaction again =
                new Transaction(catalog, Statements.parse(lists), new Inputs(text -> text, text -> text, file -> file));
        assertThat(again.advance()).as("a question for the upstream").isEmpty();
        assertThat(again.changesAnything()).isFalse();
    }

    @Test
    void allTablesKeepTheirNamesAndATopicGoesToTheDefaultSchema() {
        run(CRM + "FOR ALL TABLES");
        assertThat(catalog.all(Subsource.class))
                .map(subsource -> subsource.name().toString())
                .containsExactlyInAnyOrder("Music.Album", "web.clicks");
    }

    @Test
    void anUnquotedColumnIsToldItsSpelling() {
        assertThatThrownBy(() -> complete("CREATE SUBSOURCE a AS SELECT AlbumId FROM crm.Album"))
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        failure -> assertThat(failure.hint()).isEqualTo("Did you mean \"AlbumId\"?"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            CREATE SUBSOURCE a WITH (envelope = 'upsert') AS SELECT * FROM crm.album       | "envelope"
            CREATE SUBSOURCE a WITH (key_format = 'avro') AS SELECT * FROM bus.t           | 'json' or 'text' or 'bytes'
            CREATE SOURCE k FROM KAFKA 'a:1' WITH (ssl_key = 'hunter2')                    | "ssl_key" must name a secret
            CREATE SOURCE k FROM KAFKA 'a:1' WITH (sasl_mechanism = SECRET pass)           | cannot be a secret
            CREATE SOURCE k FROM KAFKA 'a:1' WITH (ssl_ca = SECRET gone)                   | secret "gone"
            CREATE SOURCE k FROM KAFKA 'app:hunter2@a:1'                                   | host:port
            CREATE SOURCE k FROM KAFKA 'broker'                                            | host:port
            CREATE SOURCE k FROM KAFKA 'a:1,b:99999'                                       | host:port
            CREATE SOURCE m FROM MYSQL 'app:hunter2@db'                                    | mysql://user
            ALTER SOURCE bus SET URL 'kafka://a:1'                                         | host:port
            CREATE OR REPLACE SOURCE crm FROM KAFKA 'a:1'                                  | cannot change its kind
            """)
    void refusesByNameAndShowsNoSecret(String sql, String complaint) {
        assertThatThrownBy(() -> complete(sql)).hasMessageContaining(complaint).hasMessageNotContaining("hunter2");
    }
}
