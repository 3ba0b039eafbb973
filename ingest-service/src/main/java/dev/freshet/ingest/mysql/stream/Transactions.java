package dev.freshet.ingest.mysql.stream;

import dev.freshet.ingest.mysql.binlog.Event;
import dev.freshet.ingest.mysql.binlog.MariadbGtid;
import dev.freshet.ingest.mysql.binlog.Query;
import dev.freshet.ingest.mysql.binlog.Rows;
import dev.freshet.ingest.mysql.binlog.TableMap;
import dev.freshet.ingest.mysql.history.Statement;
import dev.freshet.ingest.upstream.StreamGap;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the events that may concern followed tables into transactions, and holds each back until it commits. A statement
 * outside any counts as one.
 */
final class Transactions implements Closeable {
    /** Prepared transactions go to files beyond this. */
    private static final long PREPARED_MEMORY_BYTES = 8 << 20;

    private final Predicate<TableMap> followed;
    private final IntFunction<Charset> charsets;

    /** By XA id, oldest first. */
    private final Map<String, Spool> prepared = new LinkedHashMap<>();

    private final Map<String, Long> savepoints = new HashMap<>();
    private final Set<Long> followedNumbers = new HashSet<>();
    private @Nullable Spool open;
    private boolean begun;
    private boolean tentative;
    private String xaId = "";

    Transactions(Predicate<TableMap> followed, IntFunction<Charset> charsets) {
        this.followed = followed;
        this.charsets = charsets;
    }

    boolean isBetween() {
        return open == null;
    }

    long oldestPrepared() {
        return prepared.isEmpty() ? 0 : prepared.values().iterator().next().start();
    }

    /**
     * Takes the next event, and gives the transaction that it commits, if any. The caller closes that.
     *
     * @param position the last one that lay between transactions
     */
    @Nullable
    Spool accept(Event event, long position) throws IOException {
        switch (event.kind()) {
            case GTID -> begin(position);
            case MARIADB_GTID -> {
                MariadbGtid gtid = MariadbGtid.of(event);
                begin(position);
                begun = gtid.transaction();
                tentative = gtid.tentative();
            }
            case TABLE_MAP -> {
                TableMap map = TableMap.of(event);
                if (followed.test(map)) {
                    followedNumbers.add(map.number());
                    current().add(event);
                } else {
                    followedNumbers.remove(map.number());
                }
            }
            case ROWS -> {
                if (followedNumbers.contains(Rows.tableNumber(event))) {
                    current().add(event);
                }
            }
            case QUERY -> {
                return query(event);
            }
            case COMMIT -> {
                return end();
            }
            case XA_PREPARE -> {
                return prepare(event.body().read() != 0);
            }
            default -> {}
        }
        return null;
    }

    /** A server that crashed may have left half a transaction at the end of a file, and has rolled it back. */
    void abandon() throws IOException {
        if (open != null) {
            end().close();
        }
    }

    @Override
    public void close() throws IOException {
        abandon();
        for (Spool spool : prepared.values()) {
            spool.close();
        }
    }

    private void begin(long position) throws IOException {
        abandon();
        open = new Spool(position);
    }

    /** The server writes the statements that steer a transaction itself, always in one spelling. */
    private @Nullable Spool query(Event event) throws IOException {
        Query query = Query.of(event, charsets);
        String text = query.text();
        if (text.equals("BEGIN") || text.startsWith("XA START ")) {
            begun = true;
        } else if (text.equals("COMMIT")) {
            return end();
        } else if (text.equals("ROLLBACK") || tentative) {
            abandon();
        } else if (text.startsWith("SAVEPOINT ")) {
            savepoints.put(Statement.savepoint(query), current().size());
        } else if (text.startsWith("ROLLBACK TO ")) {
            // MariaDB does not log a savepoint that comes before the transaction's first change.
            current().truncate(savepoints.getOrDefault(Statement.savepoint(query), 0L));
        } else if (text.startsWith("XA END ")) {
            xaId = xaId(text);
        } else if (text.startsWith("XA COMMIT ")) {
            abandon();
            return prepared.remove(xaId(text));
        } else if (text.startsWith("XA ROLLBACK ")) {
            abandon();
            discard(prepared.remove(xaId(text)));
        } else {
            current().add(event);
            return begun ? null : end();
        }
        return null;
    }

    private @Nullable Spool prepare(boolean onePhase) throws IOException {
        Spool spool = end();
        if (onePhase || spool.size() == 0) {
            return spool;
        }
        discard(prepared.remove(xaId));
        prepared.put(xaId, spool);
        if (prepared.values().stream().mapToLong(Spool::memoryBytes).sum() > PREPARED_MEMORY_BYTES) {
            spool.spill();
        }
        return null;
    }

    private Spool end() {
        Spool spool = current();
        open = null;
        begun = false;
        tentative = false;
        savepoints.clear();
        followedNumbers.clear();
        return spool;
    }

    private Spool current() {
        if (open == null) {
            throw new StreamGap("the binlog has a change outside any transaction");
        }
        return open;
    }

    private static String xaId(String statement) {
        return statement.substring(statement.indexOf("X'"));
    }

    private static void discard(@Nullable Spool spool) throws IOException {
        if (spool != null) {
            spool.close();
        }
    }
}
