package dev.freshet.ingest.mysql;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.mysql.connection.MysqlLink;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.history.Layout;
import dev.freshet.ingest.mysql.stream.BinlogStream;
import dev.freshet.ingest.mysql.table.MysqlTables;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.UpstreamTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import reactor.core.publisher.Mono;

/** Has a stream follow mirrors, each from a position at which its layout is known. */
final class Pins {
    private static final Duration BETWEEN_LOCKS = Duration.ofSeconds(1);
    private static final Set<ErrorCode> OF_ONE_TABLE =
            Set.of(ErrorCode.UPSTREAM_CHANGED, ErrorCode.UPSTREAM_TABLE_UNUSABLE, ErrorCode.UPSTREAM_PRIVILEGE);

    private final MysqlLink link;
    private final BinlogStream stream;
    private final Obstacles obstacles;

    Pins(MysqlLink link, BinlogStream stream, Obstacles obstacles) {
        this.link = link;
        this.stream = stream;
        this.obstacles = obstacles;
    }

    /** Ends when the stream follows the mirror, or has been told why it cannot. */
    Mono<Void> admit(Mirror mirror) {
        return stream.renames()
                .flatMap(renames -> link.call(sql -> layout(sql, renames.current(mirror.table()))))
                .flatMap(layout -> stream.admit(mirror, layout))
                .onErrorResume(FreshetException.class, failure -> recover(mirror, failure))
                .repeat()
                .takeUntil(settled -> settled)
                .then()
                .doFinally(signal -> obstacles.clear(this));
    }

    private Mono<Boolean> recover(Mirror mirror, FreshetException failure) {
        if (failure.code() == ErrorCode.NOT_READY) {
            obstacles.report(this, failure);
            return Mono.delay(BETWEEN_LOCKS).thenReturn(false);
        }
        return OF_ONE_TABLE.contains(failure.code()) ? stream.refuse(mirror, failure) : Mono.error(failure);
    }

    /** A statement that alters a table is logged before it lets go of its lock, so none is halfway while we share that. */
    private static Layout layout(MysqlSql sql, UpstreamTable table) throws SQLException {
        sql.execute("START TRANSACTION READ ONLY");
        try {
            return Layout.of(
                    MysqlTables.hold(sql, table), table, sql.binlogEnd().packed());
        } finally {
            sql.execute("ROLLBACK");
        }
    }
}
