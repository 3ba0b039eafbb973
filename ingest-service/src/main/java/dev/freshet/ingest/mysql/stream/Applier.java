package dev.freshet.ingest.mysql.stream;

import dev.freshet.ingest.mysql.binlog.Event;
import dev.freshet.ingest.mysql.binlog.Query;
import dev.freshet.ingest.mysql.binlog.RowShape;
import dev.freshet.ingest.mysql.binlog.Rows;
import dev.freshet.ingest.mysql.binlog.TableMap;
import dev.freshet.ingest.mysql.history.Layout;
import dev.freshet.ingest.mysql.history.Statement;
import dev.freshet.ingest.mysql.history.Unfollowable;
import dev.freshet.ingest.mysql.table.MysqlTable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Turns committed transactions into operations and changes of layout. What cannot be followed fails its mirror alone. */
final class Applier {
    /** Where the results go. Both calls may wait. */
    interface Output {
        /** Operations of about this size have been added. */
        void collected(long bytes) throws InterruptedException;

        /** Has all that came before the current statement stored, ahead of anything later. */
        void flush() throws InterruptedException;
    }

    private record Mapped(TableMap map, RowShape shape) {}

    private final Roster roster;
    private final IntFunction<Charset> charsets;
    private final boolean foldsNames;
    private final Output output;
    private final Map<Long, Mapped> mapped = new HashMap<>();
    private long lastStatement;

    Applier(Roster roster, IntFunction<Charset> charsets, boolean foldsNames, Output output) {
        this.roster = roster;
        this.charsets = charsets;
        this.foldsNames = foldsNames;
        this.output = output;
    }

    /** Where the last statement began that may have changed a table. */
    long lastStatement() {
        return lastStatement;
    }

    /** @param position that of its operations */
    void apply(Spool transaction, long position) throws IOException, InterruptedException {
        long start = transaction.start();
        mapped.clear();
        transaction.replay(event -> {
            switch (event.kind()) {
                case TABLE_MAP -> map(TableMap.of(event), start);
                case ROWS -> rows(event, start, position);
                default -> statement(new Statement(Query.of(event, charsets), foldsNames), start, position);
            }
        });
    }

    private void map(TableMap map, long start) {
        mapped.remove(map.number());
        for (FollowedTable table : roster.of(map)) {
            if (table.layout().from() <= start) {
                try {
                    RowShape shape = new RowShape(map);
                    table.check(shape);
                    mapped.put(map.number(), new Mapped(map, shape));
                } catch (IOException | Unfollowable e) {
                    fail(table, e);
                }
            }
        }
    }

    private void rows(Event event, long start, long position) throws IOException, InterruptedException {
        Mapped target = mapped.get(Rows.tableNumber(event));
        if (target == null) {
            return;
        }
        long bytes = 0;
        for (FollowedTable table : roster.of(target.map())) {
            if (table.layout().from() <= start) {
                try {
                    bytes += table.append(event, target.shape(), position);
                } catch (IOException | RuntimeException e) {
                    fail(table, e);
                }
            }
        }
        output.collected(bytes);
    }

    private void statement(Statement statement, long start, long position) throws InterruptedException {
        lastStatement = Math.max(lastStatement, start);
        List<Runnable> effects = new ArrayList<>();
        boolean renamed = false;
        for (FollowedTable table : roster.all()) {
            Layout layout = table.layout();
            if (layout.from() > start || !statement.mayConcern(layout.table())) {
                continue;
            }
            try {
                Layout next = statement.applyTo(layout);
                if (statement.truncates(layout.table())) {
                    table.buffer().appendTruncate(MysqlTable.MEMBER, position);
                }
                renamed |= roster.rename(table, next);
                effects.add(() -> roster.lay(table, next));
            } catch (Unfollowable e) {
                renamed |= roster.rename(table, e.left().orElse(layout));
                effects.add(() -> fail(table, e));
            }
        }
        // A drift or a failure has the catalog look the table up at once, through the stored renames.
        if (renamed) {
            output.flush();
        }
        effects.forEach(Runnable::run);
    }

    private void fail(FollowedTable table, Exception cause) {
        Unfollowable why = cause instanceof Unfollowable known
                ? known
                : new Unfollowable("its rows in the binlog cannot be read: " + cause);
        roster.fail(table.mirror(), why.of(table.layout().table()));
    }
}
