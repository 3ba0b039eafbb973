package dev.freshet.ingest.mysql.connection;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.network.SSLMode;
import dev.freshet.ingest.jdbc.Causes;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.store.database.UrlGrammar;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/** A server to connect to. The URL's parameters are ours: none of its text reaches a driver as a property. */
public final class MysqlAddress {
    private static final UrlGrammar GRAMMAR = new UrlGrammar(
            "MySQL",
            List.of("mysql", "mariadb"),
            3306,
            List.of("sslmode", "sslrootcert", "connect_timeout"),
            List.of("disable", "prefer", "require", "verify-ca", "verify-full"));

    private static final int CONNECT_TIMEOUTS_PER_SILENCE = 3;

    /** The ways of logging in that the binlog client has too, and that never send the password as it is. */
    private static final String AUTHENTICATIONS = "mysql_native_password,caching_sha2_password";

    private final UrlGrammar.Parts url;
    private final String password;

    public MysqlAddress(Endpoint endpoint) {
        url = GRAMMAR.parse(endpoint.url());
        password = Objects.requireNonNullElse(endpoint.password(), "");
    }

    public String user() {
        return url.user();
    }

    /** Where a table is if its name does not say. */
    public @Nullable String database() {
        return url.database();
    }

    boolean hasPassword() {
        return !password.isEmpty();
    }

    /** How long an answer that is due may take before the connection counts as lost. */
    public Duration silence() {
        return connectTimeout().multipliedBy(CONNECT_TIMEOUTS_PER_SILENCE);
    }

    /** The host and port. */
    @Override
    public String toString() {
        return url.toString();
    }

    /** A client that has not connected, and will be as well protected as the link that met the server. It blocks. */
    public BinaryLogClient binlogClient(MysqlServer server) {
        BinaryLogClient client = new BinaryLogClient(host(), url.port(), url.user(), password);
        client.setConnectTimeout(connectTimeout().toMillis());
        if (server.encrypted()) {
            client.setSSLMode(SSLMode.REQUIRED);
            client.setSslSocketFactory(new BinlogTls(host(), sslMode(), UrlGrammar.rootCertificate(url.options())));
        }
        return client;
    }

    Connection connect(String purpose) throws SQLException {
        try {
            return connect(purpose, sslMode().equals("prefer") || sslMode().equals("require") ? "trust" : sslMode());
        } catch (SQLException e) {
            // The driver has no mode that takes TLS only if it is there.
            if (sslMode().equals("prefer") && Causes.message(e).contains(MysqlFailures.NO_TLS)) {
                return connect(purpose, "disable");
            }
            throw e;
        }
    }

    private Connection connect(String purpose, String driverSslMode) throws SQLException {
        return Driver.connect(Configuration.parse("jdbc:mariadb://" + url).toBuilder()
                .user(url.user())
                .password(password)
                .sslMode(driverSslMode)
                .serverSslCert(UrlGrammar.rootCertificate(url.options()))
                .fallbackToSystemKeyStore(false)
                .restrictedAuth(AUTHENTICATIONS)
                .allowPublicKeyRetrieval(true)
                // Or a server could ask for any of our files.
                .allowLocalInfile(false)
                .permitRedirect(false)
                .connectTimeout(Math.toIntExact(connectTimeout().toMillis()))
                .socketTimeout(Math.toIntExact(silence().toMillis()))
                .tcpKeepAlive(true)
                .connectionAttributes("program_name:freshet " + purpose)
                .build());
    }

    private String host() {
        return url.host().replaceAll("[\\[\\]]", "");
    }

    private String sslMode() {
        return UrlGrammar.sslMode(url.options());
    }

    private Duration connectTimeout() {
        return Duration.ofSeconds(UrlGrammar.connectTimeoutSeconds(url.options()));
    }
}
