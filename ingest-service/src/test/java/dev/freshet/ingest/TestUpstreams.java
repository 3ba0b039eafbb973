package dev.freshet.ingest;

import dev.freshet.ingest.postgres.PostgresConnector;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;

/** Test databases as upstreams. */
public final class TestUpstreams {
    private TestUpstreams() {}

    public static Endpoint endpoint(TestDatabase database) {
        return new Endpoint(
                "postgresql://postgres@" + database.host() + ":" + database.port() + "/" + database.name(),
                database.password());
    }

    public static UpstreamTable describe(TestDatabase database, String table) {
        return new PostgresConnector()
                .describe(endpoint(database), List.of(new TableName(null, table)), null)
                .block()
                .tables()
                .get(0);
    }

    public static TestDatabase inEncoding(String encoding) {
        TestPostgres server = TestPostgres.shared();
        return server.newDatabase("ENCODING '" + encoding + "' LOCALE 'C'"
                + (server.majorVersion() >= 15 ? " LOCALE_PROVIDER libc" : ""));
    }
}
