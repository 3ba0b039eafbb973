package dev.freshet.ingest.postgres.snapshot;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.postgres.connection.Address;
import dev.freshet.ingest.postgres.connection.DriverFailures;
import dev.freshet.ingest.postgres.connection.Link;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.connection.Waits;
import dev.freshet.ingest.postgres.table.FollowedTable;
import dev.freshet.ingest.postgres.table.PublicationName;
import dev.freshet.ingest.postgres.table.RelationShape;
import dev.freshet.ingest.upstream.UpstreamSnapshot;
import dev.freshet.model.catalog.Mirror;
import io.r2dbc.postgresql.replication.LogSequenceNumber;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A transaction that sees the database as of a temporary slot's starting position. For a large table, more connections
 * adopt its snapshot and share the work.
 */
public final class PostgresSnapshot implements UpstreamSnapshot {
    public static final String PURPOSE = "snapshot";

    private static final Logger LOG = LoggerFactory.getLogger(PostgresSnapshot.class);
    private static final int MOST_CONNECTIONS = 4;

    private static final String END_READERS = """
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE application_name = ? AND usename = session_user AND datname = current_database()""";

    /** The row of pg_class is the snapshot's, and the functions answer for the present. */
    private static final String IS_UNTOUCHED = """
            SELECT EXISTS (
                SELECT FROM pg_class WHERE oid = ?::oid AND oid = to_regclass(?) AND relfilenode = pg_relation_filenode(oid))""";

    private static final String LAST_PUBLISHED = """
            SELECT prrelid::regclass::text FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid
            WHERE pubname = ? ORDER BY r.oid DESC LIMIT 1""";

    private record Export(long position, String name) {}

    private final Address address;
    private final String purpose;
    private final PublicationName publication;
    private final String slot;
    private final Link exporter;
    private final Link reader;
    private final Waits waits;
    private final Mono<Map<Long, FollowedTable>> verified;
    private final Mono<Long> position = Mono.defer(this::fixPosition).share();
    private final Disposable.Composite assistants = Disposables.composite();

    /** The name of the reader's own export, which lasts as long as its transaction. */
    private volatile String shared = "";

    /**
     * A snapshot that has not begun.
     *
     * @param verified checks the followed tables against the present catalog, and gives those that pass
     */
    public PostgresSnapshot(
            Address address,
            String sourceName,
            PublicationName publication,
            Waits waits,
            Mono<Map<Long, FollowedTable>> verified) {
        this.address = address;
        this.purpose = purposeOf(sourceName);
        this.publication = publication;
        this.slot = sourceName + "_" + UUID.randomUUID().toString().substring(0, 8);
        this.exporter = Link.replication(address, purpose);
        this.reader = Link.prompt(address, purpose);
        this.waits = waits;
        this.verified = verified;
    }

    /** Ends a source's snapshots, whose owner may be frozen or cut off while they hold locks and hold vacuum back. */
    public static void endAll(Sql sql, String sourceName) throws SQLException {
        sql.strings(END_READERS, Address.applicationName(purposeOf(sourceName)));
    }

    /** All the tables share the position of the first. */
    @Override
    public Mono<Long> begin(Mirror mirror) {
        return position;
    }

    private Mono<Long> fixPosition() {
        Mono<Export> exported = waits.call("taking a snapshot", exporter, sql -> {
            if (!publication.given()) {
                refreshStream(sql);
            }
            return export(sql);
        });
        return exported.flatMap(export -> reader.call(sql -> {
            adopt(sql, export.name());
            shared = sql.strings("SELECT pg_export_snapshot()").get(0);
            sql.execute("SAVEPOINT unlocked");
            exporter.close();
            return export.position();
        }));
    }

    @Override
    public Flux<Batch> rows(Mirror mirror) {
        // Names are read again under the lock, which keeps them until the copy ends.
        return followed(mirror)
                .flatMap(this::lock)
                .then(followed(mirror))
                .flatMap(table -> reader.call(sql -> checkUntouched(sql, table)))
                .flatMapMany(table -> reader.call(
                                sql -> Range.covering(sql, table.shape().members()))
                        .flatMapMany(ranges -> copy(table, ranges)))
                .onErrorMap(
                        DriverFailures::isUnreadableText,
                        failure -> inTable(mirror, DriverFailures.explain(address, failure)))
                .concatWith(
                        reader.run(sql -> sql.execute("ROLLBACK TO unlocked")).then(Mono.empty()));
    }

    @Override
    public void close() {
        exporter.close();
        reader.close();
        assistants.dispose();
    }

    private static String purposeOf(String sourceName) {
        return PURPOSE + " " + sourceName;
    }

    private static void adopt(Sql sql, String snapshot) throws SQLException {
        sql.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        sql.execute("SET TRANSACTION SNAPSHOT '" + snapshot + "'");
    }

    private Flux<Batch> copy(FollowedTable table, List<Range> ranges) {
        Queue<Range> left = new ConcurrentLinkedQueue<>(ranges);
        long blocks = ranges.stream().mapToLong(Range::blocks).sum();
        int connections = (int) Math.min(MOST_CONNECTIONS, 1 + Math.max(0, blocks - 1) / Range.BLOCKS);
        return Flux.range(0, connections)
                .flatMap(
                        index -> index == 0 ? RangeReader.rows(reader, table, left) : assist(table, left),
                        connections,
                        1);
    }

    /**
     * Reads on a connection of its own, or leaves the work to the others if the server has none to spare. It must not
     * wait for a lock: it would queue behind DDL that is waiting for the reader, which is waiting for it.
     */
    private Flux<Batch> assist(FollowedTable table, Queue<Range> left) {
        Link link = Link.prompt(address, purpose);
        Disposable closing = link::close;
        if (!assistants.add(closing)) {
            link.close();
        }
        return link.call(sql -> {
                    adopt(sql, shared);
                    return lockMembers(sql, table, " NOWAIT");
                })
                .doOnError(failure -> LOG.debug("A snapshot goes on with one connection fewer", failure))
                .onErrorComplete(FreshetException.class)
                .flatMapMany(locked -> RangeReader.rows(link, table, left))
                .doFinally(signal -> {
                    assistants.remove(closing);
                    link.close();
                });
    }

    /**
     * If a transaction wrote to a table before it was published and committed afterwards, older servers such as 15.4 go
     * on treating the table as unpublished, and silently leave out its changes. Making a slot outwaits all such
     * transactions. A change to any publication's tables then empties the stream's caches, even one that is undone
     * before it commits. What the stream missed until then is in the snapshot. It takes an owner of the table.
     */
    private void refreshStream(Sql sql) throws SQLException {
        sql.execute(createSlot("NOEXPORT_SNAPSHOT"));
        sql.execute("DROP_REPLICATION_SLOT " + slot);
        for (String table : sql.strings(LAST_PUBLISHED, publication.name())) {
            sql.execute("BEGIN");
            sql.execute("CREATE PUBLICATION " + slot + " FOR TABLE ONLY " + table);
            sql.execute("DROP PUBLICATION " + slot);
            sql.execute("COMMIT");
        }
    }

    private Export export(Sql sql) throws SQLException {
        return sql.one(createSlot("EXPORT_SNAPSHOT"), row -> {
            LogSequenceNumber position = LogSequenceNumber.valueOf(row.getString("consistent_point"));
            return new Export(position.asLong(), row.getString("snapshot_name"));
        });
    }

    private String createSlot(String option) {
        return "CREATE_REPLICATION_SLOT " + slot + " TEMPORARY LOGICAL pgoutput " + option;
    }

    private Mono<FollowedTable> followed(Mirror mirror) {
        return verified.mapNotNull(tables -> tables.get(mirror.id()))
                .switchIfEmpty(Mono.error(() -> overtaken(mirror)));
    }

    private Mono<FollowedTable> lock(FollowedTable table) {
        return waits.call("reading " + table.shape().root().sqlName(), reader, sql -> lockMembers(sql, table, ""));
    }

    private static FollowedTable lockMembers(Sql sql, FollowedTable table, String option) throws SQLException {
        for (RelationShape member : table.shape().members()) {
            sql.execute("LOCK TABLE ONLY " + member.sqlName() + " IN ACCESS SHARE MODE" + option);
        }
        return table;
    }

    /** To an older snapshot, a table that was rewritten or truncated looks empty. */
    private static FollowedTable checkUntouched(Sql sql, FollowedTable table) throws SQLException {
        for (RelationShape member : table.shape().members()) {
            if (!sql.test(IS_UNTOUCHED, member.oid(), member.sqlName())) {
                throw overtaken(table.mirror());
            }
        }
        return table;
    }

    private static FreshetException inTable(Mirror mirror, FreshetException failure) {
        return new FreshetException(
                        failure.code(), "cannot copy " + mirror.table().qualifiedName() + ": " + failure.detail())
                .withHint(requireNonNull(failure.hint()));
    }

    private static FreshetException overtaken(Mirror mirror) {
        return new FreshetException(
                ErrorCode.NOT_READY,
                mirror.table().qualifiedName() + " was rewritten or altered upstream after its snapshot began");
    }
}
