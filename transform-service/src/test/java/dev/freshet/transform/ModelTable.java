package dev.freshet.transform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.store.source.Operations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An upstream table as a plain list of rows, which notes its changes as ingest would log them. Its columns are
 * {@code id}, {@code amount} and {@code note}, and a row ends with its member.
 */
public final class ModelTable {
    /** Values are written in ISO 8859-1, in which this is the marker's one byte. */
    public static final String UNCHANGED = "\u00ff";

    private static final int WIDTH = 3;
    private static final List<Type> HIDDEN = List.of(Type.BYTEA, Type.UUID);

    private final boolean keyed;
    private final List<List<String>> rows = new ArrayList<>();
    private BatchBuilder logged = new BatchBuilder(Operations.types(WIDTH), 0);
    private long position;

    public ModelTable(boolean keyed) {
        this.keyed = keyed;
    }

    public static List<String> row(int id, String amount, String note, int member) {
        return Arrays.asList(String.valueOf(id), amount, note, String.valueOf(member));
    }

    /** A run's rows as text, each with its diff, up to the keyspace id or the origin. */
    public static Map<List<String>, Long> texts(Run run) {
        Map<List<String>, Long> texts = new HashMap<>();
        for (Batch batch : run.batches()) {
            for (int row = 0; row < batch.size(); row++) {
                List<String> values = new ArrayList<>();
                for (int index = 0;
                        index < batch.width()
                                && !HIDDEN.contains(run.order().types().get(index));
                        index++) {
                    Column column = batch.column(index);
                    TextForm form = TextForm.of(run.order().types().get(index));
                    values.add(column.isNull(row) ? null : form.format(column, row));
                }
                texts.put(values, batch.diff(row));
            }
        }
        return texts;
    }

    public Mirror mirror(long id, long sourceId) {
        List<UpstreamColumn> columns = List.of(
                new UpstreamColumn("1", "id", Type.INTEGER),
                new UpstreamColumn("2", "amount", Type.TEXT),
                new UpstreamColumn("3", "note", Type.TEXT));
        return new Mirror(id, sourceId, new UpstreamTable("7", "public", "orders", columns, key(0)));
    }

    /** {@code SELECT amount::integer, id}. */
    public Subsource subsource(long id, Mirror mirror) {
        return new Subsource(
                id,
                new QualifiedName("public", "orders_" + id),
                mirror.sourceId(),
                mirror.id(),
                List.of(new Field("amount", Type.INTEGER), new Field("id", Type.INTEGER)),
                List.of("2", "1"),
                key(1));
    }

    public Map<List<String>, Long> expectedMirror() {
        return count(rows.stream());
    }

    public Map<List<String>, Long> expectedRows() {
        return count(rows.stream().filter(ModelTable::casts).map(row -> Arrays.asList(row.get(1), row.get(0))));
    }

    public Map<List<String>, Long> expectedErrors() {
        return count(rows.stream()
                .filter(row -> !casts(row))
                .map(row -> Arrays.asList(
                        "invalid_value",
                        "invalid input syntax for type integer: \"" + row.get(1) + "\"",
                        keyed ? row.get(0) : null,
                        row.get(1))));
    }

    /** Sets the commit position of the changes that follow. */
    public void begin(long commitPosition) {
        position = commitPosition;
    }

    public void insert(List<String> row) {
        rows.add(row);
        log(Operations.INSERT, row);
    }

    /** Notes an operation without carrying it out. */
    public void log(long operation, List<String> row) {
        append(logged, row);
        ((LongColumn.Builder) logged.column(WIDTH + 1)).appendLong(operation);
        ((LongColumn.Builder) logged.column(WIDTH + 2)).appendLong(position);
        logged.endRow(1);
    }

    /** Few keys and values, so that changes meet: duplicates, moved keys, reused keys and updates that change nothing. */
    public void changeAtRandom(Random random, int count) {
        for (int change = 0; change < count; change++) {
            String amount = pick(random, "1", "2", "-30", "many", "", null);
            List<String> row = row(random.nextInt(12), amount, pick(random, "a", "bb", "", null), random.nextInt(3));
            int choice = random.nextInt(40);
            if (choice == 0) {
                rows.removeIf(held -> held.get(WIDTH).equals(row.get(WIDTH)));
                log(Operations.TRUNCATE, Arrays.asList(null, null, null, row.get(WIDTH)));
            } else if (choice < 14 || rows.isEmpty()) {
                if (isFree(row)) {
                    insert(row);
                }
            } else if (choice < 19) {
                log(Operations.DELETE, identity(rows.remove(random.nextInt(rows.size()))));
            } else {
                update(random, rows.remove(random.nextInt(rows.size())), row);
            }
        }
    }

    /** The operations since the last call. */
    public Batch takeOperations() {
        Batch operations = logged.build();
        logged = new BatchBuilder(Operations.types(WIDTH), 0);
        return operations;
    }

    public Batch snapshot() {
        BatchBuilder copy = new BatchBuilder(mirror(0, 0).types(), rows.size());
        for (List<String> row : rows) {
            append(copy, row);
            copy.endRow(1);
        }
        return copy.build();
    }

    private void update(Random random, List<String> old, List<String> row) {
        row.set(WIDTH, old.get(WIDTH));
        if (!isFree(row)) {
            row.set(0, old.get(0));
        }
        List<String> sent = new ArrayList<>(row);
        for (int column = 0; column < WIDTH; column++) {
            if (random.nextBoolean() && old.get(column) != null) {
                row.set(column, old.get(column));
                sent.set(column, column == 0 && random.nextBoolean() ? old.get(0) : UNCHANGED);
            }
        }
        if (!keyed || !sent.get(0).equals(old.get(0))) {
            log(Operations.UPDATE_FROM, identity(old));
        }
        log(Operations.UPDATE, sent);
        rows.add(row);
    }

    private List<String> identity(List<String> row) {
        return keyed ? Arrays.asList(row.get(0), null, null, row.get(WIDTH)) : row;
    }

    private boolean isFree(List<String> row) {
        return !keyed || rows.stream().noneMatch(held -> identity(held).equals(identity(row)));
    }

    private List<Integer> key(int column) {
        return keyed ? List.of(column) : List.of();
    }

    public static boolean casts(List<String> row) {
        return row.get(1) == null || row.get(1).matches("-?\\d+");
    }

    private static void append(BatchBuilder batch, List<String> row) {
        for (int column = 0; column < WIDTH; column++) {
            if (row.get(column) == null) {
                batch.column(column).appendNull();
            } else {
                byte[] bytes = row.get(column).getBytes(ISO_8859_1);
                ((BytesColumn.Builder) batch.column(column)).appendBytes(bytes, 0, bytes.length);
            }
        }
        ((LongColumn.Builder) batch.column(WIDTH)).appendLong(Long.parseLong(row.get(WIDTH)));
    }

    private static String pick(Random random, String... values) {
        return values[random.nextInt(values.length)];
    }

    private static Map<List<String>, Long> count(Stream<List<String>> rows) {
        return rows.collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }
}
