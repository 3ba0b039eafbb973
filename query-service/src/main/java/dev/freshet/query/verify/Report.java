package dev.freshet.query.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.json.JsonForm;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.query.read.Answer;
import dev.freshet.query.verify.Comparison.Difference;
import dev.freshet.query.verify.Comparison.Row;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answer to {@code VERIFY}: it counts every difference, and lists the first. */
final class Report {
    private static final int MOST_ROWS = 1000;
    private static final long MOST_BYTES = 8 << 20;

    private static final List<Field> COLUMNS = List.of(
            new Field("difference", Type.TEXT),
            new Field("key", Type.JSON),
            new Field("subsource", Type.JSON),
            new Field("upstream", Type.JSON));

    private static final List<Field> ERROR_COLUMNS = Stream.of("error", "message", "upstream_key", "value")
            .map(name -> new Field(name, Type.TEXT))
            .toList();

    private static final RowOrder ERRORS_BY_KEY = RowOrder.of(RowError.TYPES, List.of(2));

    private final BatchBuilder rows = new BatchBuilder(Field.types(COLUMNS), 0);
    private final Supervisor supervisor;
    private long missing;
    private long extra;
    private long different;
    private long listed;
    private long copiedBytes;

    private Report(Supervisor supervisor) {
        this.supervisor = supervisor;
    }

    /** Compares a subsource with its twin, both at {@code time}. */
    static Answer of(Subsource subsource, Contents ours, Contents theirs, long time, Supervisor supervisor) {
        Report report = new Report(supervisor);
        report.compare(subsource.columns(), report.shown(subsource, ours), report.shown(subsource, theirs));
        report.compare(ERROR_COLUMNS, errorsOf(ours), errorsOf(theirs));
        return new Answer(
                COLUMNS, List.of(report.rows.build()).iterator(), time, List.of(report.summary(subsource, time)));
    }

    /** The rows as a reader sees them, by their lookup key. */
    private Trace shown(Subsource subsource, Contents contents) {
        Trace stored = contents.arrangedBy(subsource.key());
        if (subsource.plugin() == null && subsource.options().partitions() == 1) {
            // They are in that order already, and their keyspace ids follow from upstream's rows alone.
            return stored;
        }
        List<Integer> visible =
                IntStream.range(0, subsource.columns().size()).boxed().toList();
        RunBuilder sorted = new RunBuilder(RowOrder.of(Field.types(subsource.columns()), subsource.lookupKey()));
        stored.scan().forEachRemaining(batch -> {
            Batch shown = batch.project(visible);
            copiedBytes += shown.retainedBytes();
            supervisor.check(0, copiedBytes);
            sorted.add(shown);
        });
        return Trace.of(sorted.build());
    }

    private static Trace errorsOf(Contents contents) {
        return Trace.of(contents.errors().sortedBy(ERRORS_BY_KEY));
    }

    private void compare(List<Field> columns, Trace ours, Trace theirs) {
        List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
        Comparison.run(ours, theirs, () -> supervisor.check(copiedBytes + bytes()), difference -> {
            String kind = count(difference);
            if (listed < MOST_ROWS && bytes() < MOST_BYTES) {
                text(0).appendString(kind);
                append(
                        difference.ours() == null ? difference.theirs() : difference.ours(),
                        columns,
                        ours.order().key(),
                        text(1));
                append(difference.ours(), columns, all, text(2));
                append(difference.theirs(), columns, all, text(3));
                long copies = Math.min(difference.copies(), MOST_ROWS - listed);
                rows.endRow(copies);
                listed += copies;
            }
        });
    }

    private String count(Difference difference) {
        if (difference.ours() == null) {
            missing += difference.copies();
            return "missing";
        }
        if (difference.theirs() == null) {
            extra += difference.copies();
            return "extra";
        }
        different += difference.copies();
        return "different";
    }

    /** Appends some of a row's columns as a JSON object, or NULL if there is nothing to show. */
    private static void append(@Nullable Row row, List<Field> columns, List<Integer> shown, BytesColumn.Builder out) {
        if (row == null || shown.isEmpty()) {
            out.appendNull();
            return;
        }
        String opening = "{";
        for (int index : shown) {
            Field column = columns.get(index);
            byte[] name = column.name().getBytes(UTF_8);
            out.writeAscii(opening);
            JsonText.writeString(name, 0, name.length, out);
            out.writeAscii(":");
            JsonForm.of(column.type()).write(row.batch().column(index), row.index(), out);
            opening = ",";
        }
        out.writeAscii("}");
        out.endValue();
    }

    private BytesColumn.Builder text(int column) {
        return (BytesColumn.Builder) rows.column(column);
    }

    private long bytes() {
        return IntStream.range(0, COLUMNS.size())
                .mapToLong(column -> text(column).byteCount())
                .sum();
    }

    private String summary(Subsource subsource, long time) {
        long total = missing + extra + different;
        return "\"" + subsource.name() + "\" " + (total == 0 ? "equals" : "differs from") + " upstream at "
                + Instant.EPOCH.plus(time, ChronoUnit.MICROS) + ": " + missing + " missing, " + extra + " extra, "
                + different + " different" + (listed < total ? "; the first " + listed + " are listed" : "");
    }
}
