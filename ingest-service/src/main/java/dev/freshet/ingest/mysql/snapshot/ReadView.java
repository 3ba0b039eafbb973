package dev.freshet.ingest.mysql.snapshot;

import dev.freshet.ingest.mysql.connection.BinlogPosition;
import dev.freshet.ingest.mysql.connection.MysqlFailures;
import dev.freshet.ingest.mysql.connection.MysqlLink;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import reactor.core.publisher.Mono;

/**
 * Starts a transaction that sees, of one table, exactly the commits before a known place in the binlog.
 *
 * <p>A commit is logged before it can be seen. MariaDB keeps the two in step and says where a transaction stands, except
 * for an {@code XA COMMIT}. Otherwise a second connection locks the table for a moment, so that no commit to it is halfway.
 */
final class ReadView {
    private static final String START = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";

    private static final Set<Integer> MISSES =
            Set.of(MysqlFailures.LOCK_TIMEOUT, MysqlFailures.DEADLOCK, MysqlFailures.READ_ONLY);

    private ReadView() {}

    /**
     * Empty if the table's writers gave no turn.
     *
     * @param earliest a position that the binlog has reached, and that the view must not be behind
     */
    static Mono<BinlogPosition> open(MysqlLink reader, MysqlLink locker, String table, long earliest) {
        return reader.call(ReadView::withoutLock)
                .flatMap(Mono::justOrEmpty)
                .filter(position -> position.packed() >= earliest)
                .switchIfEmpty(locker.call(sql -> lock(sql, table))
                        .filter(locked -> locked)
                        .flatMap(locked -> reader.call(sql -> {
                            sql.execute(START);
                            return sql.binlogEnd();
                        }))
                        // This also proves that the lock was held throughout.
                        .delayUntil(position -> locker.run(ReadView::unlock)));
    }

    private static Optional<BinlogPosition> withoutLock(MysqlSql sql) throws SQLException {
        if (!sql.server().mariadb()) {
            return Optional.empty();
        }
        // An XA COMMIT is counted as it starts, and listed as prepared until it ends.
        Map<String, String> xaCommits = xaCommits(sql);
        if (!sql.strings("XA RECOVER").isEmpty()) {
            return Optional.empty();
        }
        sql.execute(START);
        Map<String, String> status = sql.show("SHOW SESSION STATUS LIKE 'binlog\\_snapshot\\_%'");
        BinlogPosition position = new BinlogPosition(
                Objects.requireNonNull(status.get("binlog_snapshot_file")),
                Long.parseLong(status.get("binlog_snapshot_position")));
        return xaCommits(sql).equals(xaCommits) ? Optional.of(position) : Optional.empty();
    }

    private static Map<String, String> xaCommits(MysqlSql sql) throws SQLException {
        return sql.show("SHOW GLOBAL STATUS LIKE 'Com_xa_commit'");
    }

    private static boolean lock(MysqlSql sql, String table) throws SQLException {
        // InnoDB then takes a lock of its own, which waits for a prepared transaction whose session has gone.
        // Tables that foreign keys lead to are left alone.
        sql.execute("SET autocommit = 0, foreign_key_checks = 0");
        // MySQL lets writers pass a request to read for ever, but not one to write.
        return lock(sql, table, "READ") || (!sql.server().mariadb() && lock(sql, table, "WRITE"));
    }

    private static boolean lock(MysqlSql sql, String table, String mode) throws SQLException {
        try {
            sql.execute("LOCK TABLES " + table + " " + mode);
            return true;
        } catch (SQLException e) {
            if (!MISSES.contains(e.getErrorCode())) {
                throw e;
            }
            unlock(sql);
            return false;
        }
    }

    private static void unlock(MysqlSql sql) throws SQLException {
        sql.execute("ROLLBACK");
        sql.execute("UNLOCK TABLES");
    }
}
