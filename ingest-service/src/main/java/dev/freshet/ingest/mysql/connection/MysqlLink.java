package dev.freshet.ingest.mysql.connection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.jdbc.JdbcLink;
import dev.freshet.ingest.jdbc.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A connection to MySQL or MariaDB. A call fails when the server is {@linkplain MysqlAddress#silence() silent}. */
public final class MysqlLink extends JdbcLink<MysqlSql> {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");
    private static final int OLDEST_MYSQL = 8_00_22;
    private static final int OLDEST_MARIADB = 10_11_00;
    private static final int FIRST_WITH_GENERATED_KEYS = 8_00_30;

    /**
     * Whatever the server has set. A lock is waited for only briefly, since others queue behind a request. A reader that
     * is held back must not be taken for dead, nor an idle link.
     */
    private static final String SETTINGS = """
            SET time_zone = '+00:00', sql_mode = '', autocommit = 1, completion_type = 'NO_CHAIN',
                sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_quote_show_create = 1,
                lock_wait_timeout = 1, innodb_lock_wait_timeout = 1, net_write_timeout = 3600, wait_timeout = 86400""";

    private final MysqlAddress address;
    private final String purpose;

    public MysqlLink(MysqlAddress address, String purpose) {
        super(purpose);
        this.address = address;
        this.purpose = purpose;
    }

    @Override
    protected Connection connect() throws SQLException {
        return address.connect(purpose);
    }

    @Override
    protected MysqlSql prepare(Connection open) throws SQLException {
        MysqlSql sql = new MysqlSql(open, address, identify(new Statements(open)));
        sql.execute(SETTINGS + (sql.server().mariadb() ? ", max_statement_time = 0" : ", max_execution_time = 0"));
        sql.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        if (!sql.server().mariadb() && sql.server().version() >= FIRST_WITH_GENERATED_KEYS) {
            // The binlog has such a key's column, whether or not the catalog shows it.
            sql.execute("SET show_gipk_in_create_table_and_information_schema = ON");
        }
        return sql;
    }

    @Override
    protected void interrupt(Connection open) throws SQLException {
        open.abort(Runnable::run);
    }

    @Override
    protected FreshetException explain(SQLException failure) {
        return MysqlFailures.explain(address, failure);
    }

    private MysqlServer identify(Statements sql) throws SQLException {
        String text = sql.strings("SELECT version() LIMIT 1").get(0);
        boolean mariadb = text.contains("MariaDB");
        Matcher parts = VERSION.matcher(text);
        int version = 0;
        if (parts.lookingAt()) {
            for (int part = 1; part <= parts.groupCount(); part++) {
                version = version * 100 + Integer.parseInt(parts.group(part));
            }
        }
        if (version < (mariadb ? OLDEST_MARIADB : OLDEST_MYSQL)) {
            throw new FreshetException(
                            ErrorCode.UPSTREAM_CONFIGURATION,
                            address + " runs version " + text
                                    + ", and Freshet needs MySQL 8.0.22, MariaDB 10.11 or later")
                    .withHint("Upgrade the server.");
        }
        return new MysqlServer(
                mariadb,
                version,
                sql.strings("SELECT " + (mariadb ? "@@global.server_id" : "@@server_uuid") + " LIMIT 1")
                        .get(0),
                // Both are taken at the start of the statement, so the difference never wavers.
                sql.number("SELECT unix_timestamp() - variable_value FROM " + (mariadb ? "information" : "performance")
                        + "_schema.global_status WHERE variable_name = 'Uptime' LIMIT 1"),
                sql.number("SELECT @@lower_case_table_names LIMIT 1") != 0,
                !sql.one("SHOW SESSION STATUS LIKE 'Ssl_cipher'", row -> row.getString(2))
                        .isEmpty());
    }
}
