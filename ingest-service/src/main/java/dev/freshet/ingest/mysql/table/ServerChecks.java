package dev.freshet.ingest.mysql.table;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that a server logs every change as whole rows, and that the account may read them. */
public final class ServerChecks {
    /** A server that lacks one of these behaves as we need. */
    private static final List<Map.Entry<String, String>> NEEDED = List.of(
            Map.entry("binlog_format", "ROW"),
            Map.entry("binlog_row_image", "FULL"),
            Map.entry("binlog_row_value_options", ""),
            Map.entry("log_bin_compress", "OFF"));

    private static final String VARIABLES = "SHOW GLOBAL VARIABLES WHERE variable_name IN"
            + " ('log_bin', 'server_id', 'log_slave_updates', 'log_replica_updates', "
            + NEEDED.stream().map(setting -> "'" + setting.getKey() + "'").collect(Collectors.joining(", ")) + ")";

    private static final Pattern GLOBAL_GRANT = Pattern.compile("GRANT ([A-Z_, ]+) ON \\*\\.\\* TO ");

    private ServerChecks() {}

    /** Fails with the first thing that is missing, and how to mend it. */
    public static void check(MysqlSql sql) throws SQLException {
        Map<String, String> settings = sql.show(VARIABLES);
        if (!"ON".equals(settings.get("log_bin")) || "0".equals(settings.get("server_id"))) {
            throw new FreshetException(ErrorCode.UPSTREAM_CONFIGURATION, sql.address() + " offers no binlog")
                    .withHint(
                            "Put log_bin = binlog, binlog_format = ROW and a server_id above 0 under [mysqld] in its configuration, and restart it.");
        }
        for (Map.Entry<String, String> needed : NEEDED) {
            String actual = settings.getOrDefault(needed.getKey(), needed.getValue());
            if (!actual.equals(needed.getValue())) {
                throw wrong(sql, needed.getKey(), actual, needed.getValue());
            }
        }
        checkPrivileges(sql);
        boolean logsReplicated =
                "ON".equals(settings.getOrDefault("log_replica_updates", settings.get("log_slave_updates")));
        if (!logsReplicated && isReplica(sql)) {
            throw new FreshetException(
                            ErrorCode.UPSTREAM_CONFIGURATION,
                            sql.address() + " is a replica that does not log what it replicates")
                    .withHint("Follow its primary, or put log_slave_updates = ON in its configuration and restart it.");
        }
    }

    private static FreshetException wrong(MysqlSql sql, String name, String actual, String needed) {
        String assignment = name + " = '" + needed + "'";
        String fix = sql.server().mariadb()
                ? "SET GLOBAL " + assignment + "; and put the same in its configuration."
                : "SET PERSIST " + assignment + ";";
        return new FreshetException(
                        ErrorCode.UPSTREAM_CONFIGURATION,
                        sql.address() + " has " + name + " = '" + actual + "', and Freshet needs '" + needed + "'")
                .withHint("Run upstream: " + fix + " Sessions that are open keep the old value until they reconnect.");
    }

    /** A session's own grants include those of its active roles. */
    private static void checkPrivileges(MysqlSql sql) throws SQLException {
        Set<String> held = sql.strings("SHOW GRANTS").stream()
                .map(GLOBAL_GRANT::matcher)
                .filter(Matcher::lookingAt)
                .flatMap(grant -> Stream.of(grant.group(1).split(", ?", -1)))
                .collect(Collectors.toSet());
        String missing = Stream.of(
                        "REPLICATION SLAVE", sql.server().mariadb() ? "BINLOG MONITOR" : "REPLICATION CLIENT")
                .filter(privilege -> !held.contains(privilege) && !held.contains("ALL PRIVILEGES"))
                .collect(Collectors.joining(", "));
        if (!missing.isEmpty()) {
            throw lacks(sql, missing, "*.*");
        }
    }

    static FreshetException lacks(MysqlSql sql, String privileges, String target) throws SQLException {
        String account = sql.account();
        return new FreshetException(ErrorCode.UPSTREAM_PRIVILEGE, account + " lacks " + privileges + " on " + target)
                .withHint("Run upstream: GRANT " + privileges + " ON " + target + " TO " + account
                        + "; A role counts only after SET DEFAULT ROLE.");
    }

    private static boolean isReplica(MysqlSql sql) throws SQLException {
        return sql.server().mariadb()
                ? sql.show("SHOW GLOBAL STATUS LIKE 'Slaves_running'").values().stream()
                        .anyMatch(count -> !count.equals("0"))
                : !sql.strings("SHOW REPLICA STATUS").isEmpty();
    }
}
