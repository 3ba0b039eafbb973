package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import dev.freshet.ingest.mysql.MysqlAccount;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.testkit.Certificate;
import dev.freshet.testkit.mysql.MysqlDatabase;
import dev.freshet.testkit.mysql.TestMysql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MysqlTlsTest {
    @TempDir
    Path folder;

    @Test
    void queriesAndTheBinlogBothCheckTheCertificate() throws Exception {
        Certificate own = Certificate.make(folder, "server", "ip:127.0.0.1");
        Certificate foreign = Certificate.make(folder, "foreign", "ip:127.0.0.1");
        Path key = Files.writeString(folder.resolve("server.key"), own.key());
        try (TestMysql server = TestMysql.start(Map.of("ssl_cert", own.file().toString(), "ssl_key", key.toString()));
                RunningIngest ingest = new RunningIngest()) {
            MysqlDatabase database = server.newDatabase();
            MysqlAccount account = MysqlAccount.of(database);
            database.execute("ALTER USER " + account.name() + " REQUIRE SSL; CREATE TABLE t (id int)");
            Function<String, Endpoint> with =
                    parameters -> new Endpoint(account.endpoint().url() + parameters, MysqlAccount.PASSWORD);
            String verifying = "?sslmode=verify-full&sslrootcert=";

            for (String parameters : List.of("", verifying + own.file())) {
                Mirror mirror = ingest.follow(
                        ingest.createSource(SourceKind.MYSQL, with.apply(parameters)), new TableName(null, "t"));
                ingest.awaitSnapshot(mirror);
                database.execute("INSERT INTO t VALUES (1)");
                assertThat(ingest.contents(mirror).rows()).isEqualTo(database.rows("SELECT * FROM t"));
            }

            Endpoint distrustful = with.apply(verifying + foreign.file());
            assertThatThrownBy(() -> MysqlAccount.call(distrustful, MysqlSql::binlogEnd))
                    .hasMessageContaining("TLS with");
            BinaryLogClient client = new MysqlAddress(distrustful).binlogClient(account.call(MysqlSql::server));
            assertThatThrownBy(() -> client.connect(30_000)).hasStackTraceContaining("SSLHandshakeException");
        }
    }
}
