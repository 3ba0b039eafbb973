package dev.freshet.columns.sort;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Sorts and consolidates several sets of rows that have columns in common, as the very same objects. Such a column is
 * joined once, a key of such columns is sorted once, and results whose rows come in the same order share their columns
 * again. It keeps all that it has seen, so it is for one piece of work, on one thread.
 */
public final class SharedSorter {
    private record KeyColumn(Column values, Type type, boolean descending, boolean nullsFirst) {}

    /** Positions by key, and where each stretch of equal keys begins and ends. */
    private record ByKey(int[] rows, int[] ties) {}

    private final Map<List<Column>, Column> joined = new HashMap<>();
    private final Map<List<KeyColumn>, ByKey> sorted = new HashMap<>();
    private final Map<IntBuffer, Map<Column, Column>> gathered = new HashMap<>();

    public Run sort(RowOrder order, List<Batch> batches) {
        batches.forEach(order::checkWidth);
        if (batches.size() > 1 && lieApart(order, batches)) {
            // One pair of rows that changed places then costs its own batch a sort, and the others nothing.
            return Run.merge(
                    order,
                    batches.stream().map(batch -> sort(order, List.of(batch))).toList());
        }
        if (Run.isConsolidated(order, batches)) {
            return Run.ofConsolidated(order, batches);
        }
        Batch arena = batches.size() == 1 ? batches.get(0) : join(batches);
        return RunBuilder.consolidate(order, arena, positions(order, arena), this::gatherer);
    }

    /** Whether the keys at the batches' ends ascend, as they do if the rows come by key. It is only a guess at that. */
    private static boolean lieApart(RowOrder order, List<Batch> batches) {
        Batch previous = null;
        for (Batch batch : batches) {
            if (batch.isEmpty() || (previous != null && !precedes(order, previous, batch))) {
                return false;
            }
            previous = batch;
        }
        return true;
    }

    /** Only a large batch counts, since a merge would copy a small one. */
    private static boolean precedes(RowOrder order, Batch batch, Batch next) {
        int keyLength = order.key().size();
        int last = batch.size() - 1;
        return Chunk.isLarge(batch.size(), batch.retainedBytes())
                && order.compareKeys(keyLength, batch, 0, batch, last) < 0
                && order.compareKeys(keyLength, batch, last, next, 0) <= 0;
    }

    private Batch join(List<Batch> batches) {
        int size = batches.stream().mapToInt(Batch::size).sum();
        LongBuffer diffs = LongBuffer.allocate(size);
        batches.forEach(batch -> diffs.put(batch.diffs(), 0, batch.size()));
        List<Column> columns = IntStream.range(0, batches.get(0).width())
                .mapToObj(column ->
                        batches.stream().map(batch -> batch.column(column)).toList())
                .map(pieces -> joined.computeIfAbsent(pieces, Column::join))
                .toList();
        return new Batch(columns, diffs.array(), size);
    }

    private Sorter.Sorted positions(RowOrder order, Batch arena) {
        if (order.key().isEmpty()) {
            return Sorter.sort(order, order.terms.length, arena);
        }
        List<KeyColumn> key = order.sortKeys().stream()
                .map(part -> new KeyColumn(
                        arena.column(part.column()),
                        order.types().get(part.column()),
                        part.descending(),
                        part.nullsFirst()))
                .toList();
        ByKey byKey = sorted.computeIfAbsent(key, unseen -> sortByKey(order, arena));
        return Sorter.sortTies(order, arena, byKey.rows(), byKey.ties());
    }

    private static ByKey sortByKey(RowOrder order, Batch arena) {
        int[] rows = order.sortByKey(arena);
        int keyLength = order.key().size();
        IntStream.Builder ties = IntStream.builder();
        int end;
        for (int start = 0; start < rows.length; start = end) {
            end = start + 1;
            while (end < rows.length && order.compareKeys(keyLength, arena, rows[start], arena, rows[end]) == 0) {
                end++;
            }
            if (end - start > 1) {
                ties.add(start).add(end);
            }
        }
        return new ByKey(rows, ties.build().toArray());
    }

    private UnaryOperator<Column> gatherer(int[] rows) {
        Map<Column, Column> known = gathered.computeIfAbsent(IntBuffer.wrap(rows), unseen -> new HashMap<>());
        return column -> known.computeIfAbsent(column, unseen -> column.gather(rows, rows.length));
    }
}
