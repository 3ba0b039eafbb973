package dev.freshet.dataflow.reference;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.Column;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A multiset of rows in text form, which keeps the order in which rows first came. Counts may be negative. */
public final class Bag {
    /** Stands for a NULL value. */
    public static final String NULL = "<null>";

    private static final Map<Type, TextForm> FORMS = new HashMap<>();

    private final List<Type> types;
    private final Map<List<String>, Long> counts = new LinkedHashMap<>();

    public Bag(List<Type> types) {
        this.types = types;
    }

    /** A bag of bigint rows, one copy of each. */
    public static Bag ofLongs(int width, Stream<long[]> rows) {
        Bag bag = new Bag(Collections.nCopies(width, Type.BIGINT));
        rows.forEach(row -> bag.add(1, row));
        return bag;
    }

    public Bag add(long copies, long... row) {
        add(LongStream.of(row).mapToObj(Long::toString).toList(), copies);
        return this;
    }

    public List<Type> types() {
        return types;
    }

    /** Never holds a zero. */
    public Map<List<String>, Long> counts() {
        return counts;
    }

    public void add(List<String> row, long copies) {
        if (counts.merge(row, copies, Long::sum) == 0) {
            counts.remove(row);
        }
    }

    public Bag add(Bag other) {
        other.counts.forEach(this::add);
        return this;
    }

    public Bag add(Iterator<Batch> batches) {
        batches.forEachRemaining(batch -> {
            for (int row = 0; row < batch.size(); row++) {
                add(row(batch, row), batch.diff(row));
            }
        });
        return this;
    }

    public Bag add(Run run) {
        return add(run.batches().iterator());
    }

    public Batch toBatch() {
        BatchBuilder builder = new BatchBuilder(types, counts.size());
        counts.forEach((row, copies) -> {
            for (int column = 0; column < types.size(); column++) {
                builder.column(column).append(parse(types.get(column), row.get(column)), 0);
            }
            builder.endRow(copies);
        });
        return builder.build();
    }

    /** The same rows, by some keys and then in exact order. */
    public Bag sorted(List<SortKey> keys) {
        Bag sorted = new Bag(types);
        counts.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Orders.total(types, keys)))
                .forEach(entry -> sorted.add(entry.getKey(), entry.getValue()));
        return sorted;
    }

    static List<String> pick(List<String> row, List<Integer> columns) {
        return columns.stream().map(row::get).toList();
    }

    static Column parse(Type type, String text) {
        return form(type).parse(text.equals(NULL) ? null : text);
    }

    static String format(Type type, Column column, int row) {
        return column.isNull(row) ? NULL : form(type).format(column, row);
    }

    /** The way in which a value prints. */
    static String canonical(Type type, String text) {
        return format(type, parse(type, text), 0);
    }

    private static TextForm form(Type type) {
        return FORMS.computeIfAbsent(type, TextForm::of);
    }

    private List<String> row(Batch batch, int row) {
        return IntStream.range(0, types.size())
                .mapToObj(column -> format(types.get(column), batch.column(column), row))
                .toList();
    }
}
