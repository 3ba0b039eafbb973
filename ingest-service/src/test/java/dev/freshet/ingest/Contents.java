package dev.freshet.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.store.source.Operations;
import dev.freshet.testkit.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a snapshot and logged operations add up to. An operation that repeats or follows a lost one fails. */
public final class Contents {
    private static final String UNCHANGED = "\0unchanged";

    private final Mirror mirror;
    private final Map<List<String>, List<List<String>>> rowsByKey = new HashMap<>();

    public Contents(Mirror mirror) {
        this.mirror = mirror;
    }

    public void load(Batch snapshot) {
        for (int row = 0; row < snapshot.size(); row++) {
            insert(read(snapshot, row));
        }
    }

    /** Applies the operations at or after a position. */
    public void apply(Batch operations, long from) {
        LongColumn codes = Operations.operations(operations);
        LongColumn positions = Operations.positions(operations);
        List<String> before = null;
        for (int index = 0; index < operations.size(); index++) {
            if (positions.get(index) < from) {
                continue;
            }
            List<String> row = read(operations, index);
            long code = codes.get(index);
            if (code == Operations.INSERT) {
                insert(row);
            } else if (code == Operations.DELETE) {
                remove(row);
            } else if (code == Operations.UPDATE_FROM) {
                before = remove(row);
            } else if (code == Operations.UPDATE) {
                List<String> old = before == null ? remove(row) : before;
                IntStream.range(0, row.size())
                        .filter(column -> UNCHANGED.equals(row.get(column)))
                        .forEach(column -> row.set(column, old.get(column)));
                insert(row);
                before = null;
            } else {
                assertThat(code).isEqualTo(Operations.TRUNCATE);
                rowsByKey.keySet().removeIf(key -> key.get(key.size() - 1).equals(row.get(mirror.memberColumn())));
            }
        }
        assertThat(before).as("an old row without its update").isNull();
    }

    /** Without their members. */
    public List<List<String>> rows() {
        return rowsByKey.values().stream()
                .flatMap(List::stream)
                .map(row -> row.subList(0, mirror.memberColumn()))
                .toList();
    }

    public void assertHasRows(int count) {
        assertThat(rowsByKey.values().stream().mapToInt(List::size).sum()).isEqualTo(count);
    }

    /** Compares with a query that gives the mirror's columns and then {@code tableoid}. */
    public void assertEqualTo(TestDatabase upstream, String query) {
        assertThat(count(rowsByKey.values().stream().flatMap(List::stream)))
                .isEqualTo(count(upstream.rows(query).stream()));
    }

    private static Map<List<String>, Long> count(Stream<List<String>> rows) {
        return rows.collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }

    private void insert(List<String> row) {
        List<List<String>> copies = rowsByKey.computeIfAbsent(key(row), key -> new ArrayList<>());
        if (!copies.isEmpty() && !mirror.table().key().isEmpty()) {
            throw new AssertionError("a second row with the key of " + row);
        }
        copies.add(row);
    }

    private List<String> remove(List<String> row) {
        List<List<String>> copies = rowsByKey.getOrDefault(key(row), List.of());
        if (copies.isEmpty()) {
            throw new AssertionError("no row with the key of " + row);
        }
        return copies.remove(0);
    }

    private List<String> key(List<String> row) {
        return mirror.key().stream().map(row::get).toList();
    }

    private List<String> read(Batch batch, int row) {
        List<String> values = new ArrayList<>();
        for (int index = 0; index < mirror.memberColumn(); index++) {
            BytesColumn column = (BytesColumn) batch.column(index);
            if (column.isNull(row)) {
                values.add(null);
            } else {
                values.add(Operations.isUnchanged(column, row) ? UNCHANGED : column.copyString(row));
            }
        }
        values.add(Long.toString(((LongColumn) batch.column(mirror.memberColumn())).get(row)));
        return values;
    }
}
