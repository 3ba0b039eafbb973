package dev.freshet.ingest.mysql.snapshot;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.mysql.connection.BinlogPosition;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlLink;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.history.Layout;
import dev.freshet.ingest.mysql.table.MysqlTable;
import dev.freshet.ingest.mysql.table.MysqlTables;
import dev.freshet.ingest.upstream.Obstacles;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.UpstreamTable;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads tables in turn, each in a transaction of its own, which keeps DDL from that table alone. */
public final class MysqlSnapshot implements UpstreamSnapshot {
    /** Others queue behind a request for a lock, so one that keeps failing comes ever more seldom. */
    private static final int LONGEST_PAUSE_SECONDS = 16;

    private final MysqlLink reader;
    private final MysqlLink locker;
    private final Obstacles obstacles;
    private final Function<Mirror, Mono<Layout>> current;
    private volatile @Nullable RowCopier begun;

    /** @param current a mirror's layout once the stream has reached the present */
    public MysqlSnapshot(MysqlAddress address, Obstacles obstacles, Function<Mirror, Mono<Layout>> current) {
        this.reader = new MysqlLink(address, "snapshot");
        this.locker = new MysqlLink(address, "snapshot-lock");
        this.obstacles = obstacles;
        this.current = current;
    }

    @Override
    public Mono<Long> begin(Mirror mirror) {
        return Mono.defer(() -> current.apply(mirror))
                .flatMap(layout -> pin(layout).delayUntil(position -> hold(mirror, layout.name(mirror.table()))))
                .map(BinlogPosition::packed);
    }

    @Override
    public Flux<Batch> rows(Mirror mirror) {
        return Flux.defer(() -> {
            RowCopier copier = Objects.requireNonNull(begun, "the table's snapshot has not begun");
            return reader.call(copier::next).repeat().takeWhile(batch -> !batch.isEmpty());
        });
    }

    @Override
    public void close() {
        locker.close();
        reader.close();
    }

    private Mono<BinlogPosition> pin(Layout layout) {
        FreshetException waiting = new FreshetException(
                        ErrorCode.NOT_READY,
                        "the snapshot of " + layout.table()
                                + " is waiting for upstream transactions that have written to it")
                .withHint("Let them end. information_schema.innodb_trx and XA RECOVER list them.");
        return ReadView.open(
                        reader,
                        locker,
                        MysqlSql.quote(layout.table().schema(), layout.table().name()),
                        layout.from())
                .repeatWhenEmpty(misses -> misses.doOnNext(miss -> obstacles.report(this, waiting))
                        .concatMap(
                                miss -> Mono.delay(Duration.ofSeconds(Math.min(2 * miss + 1, LONGEST_PAUSE_SECONDS)))))
                .doFinally(signal -> obstacles.clear(this));
    }

    /** Keeps DDL away, then makes sure that none has come since the pin to put another table or column under a name. */
    private Mono<Void> hold(Mirror mirror, UpstreamTable table) {
        return reader.run(sql -> begun = new RowCopier(mirror, table, MysqlTables.hold(sql, table)))
                .then(Mono.defer(() -> current.apply(mirror)))
                .filter(now -> !now.name(mirror.table()).equals(table))
                .flatMap(renamed -> Mono.error(MysqlTable.changed(table.qualifiedName(), "it was renamed")));
    }
}
