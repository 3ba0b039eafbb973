package dev.freshet.transform.subsource;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.KeyspaceIds;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Partitioning;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a subsource's rows their keyspace ids and ranges. It keeps no state, so any thread may use it. */
public final class Routing {
    private final Partitioning partitioning;
    private final @Nullable TextForm partitionForm;
    private final List<Type> partitionTypes;

    /** The mirror's columns that stand for an upstream row. */
    private final List<Integer> identity;

    public Routing(Mirror mirror, Subsource subsource) {
        partitioning = subsource.partitioning();
        partitionTypes = partitioning.column() < 0
                ? List.of()
                : List.of(subsource.columns().get(partitioning.column()).type());
        partitionForm = partitionTypes.isEmpty() ? null : TextForm.of(partitionTypes.get(0));
        identity = identity(mirror.table(), subsource);
    }

    /** All that decides the hidden columns. Its columns compare by identity. */
    record Basis(List<Column> hashed, List<Type> types, int rowCount, int ranges) {}

    /** What is equal for two subsources only if {@link #route(Batch, Batch)} appends the same to both. */
    Basis basis(Batch rows, Batch mirrored) {
        List<Column> hashed = partitionForm == null
                ? mirrored.project(identity).columns()
                : List.of(rows.column(partitioning.column()));
        return new Basis(hashed, partitionTypes, rows.size(), partitioning.count());
    }

    /** Appends the hidden columns to rows that were computed, one for one, from {@code mirrored}. */
    public Batch route(Batch rows, Batch mirrored) {
        long[] ids = partitionForm == null ? upstreamIds(mirrored).values() : hashes(rows, partitionForm);
        return append(rows, ids, ids);
    }

    /**
     * Appends the hidden columns, but for the origin, to a plugin's rows.
     *
     * @param upstreamIds for each row, what {@link #upstreamIds} gave for its input
     * @param pluginIds for each row, the id that the plugin gave it, or NULL
     */
    public Batch route(Batch rows, LongColumn upstreamIds, LongColumn pluginIds) {
        long[] usual = partitionForm == null ? upstreamIds.values() : hashes(rows, partitionForm);
        long[] ids = new long[rows.size()];
        Arrays.setAll(ids, row -> pluginIds.isNull(row) ? usual[row] : pluginIds.get(row));
        return append(rows, ids, usual);
    }

    /** The hash of each row's upstream key: of its columns' texts, with a zero byte between them. */
    public LongColumn upstreamIds(Batch mirrored) {
        BytesColumn texts = identity.size() == 1
                ? (BytesColumn) mirrored.column(identity.get(0))
                : join(mirrored.project(identity));
        return LongColumn.of(KeyspaceIds.of(texts));
    }

    /** Without a key it is the columns that the subsource reads, since the mirror's others come and go with its siblings. */
    private static List<Integer> identity(UpstreamTable table, Subsource subsource) {
        if (!table.key().isEmpty()) {
            return table.key();
        }
        List<String> streamed = table.columns().stream().map(UpstreamColumn::id).toList();
        return subsource.upstreamColumns().stream()
                .distinct()
                .map(streamed::indexOf)
                .filter(column -> column >= 0)
                .toList();
    }

    private static BytesColumn join(Batch parts) {
        BytesColumn.Builder joined = new BytesColumn.Builder(parts.size());
        for (int row = 0; row < parts.size(); row++) {
            for (int index = 0; index < parts.width(); index++) {
                BytesColumn part = (BytesColumn) parts.column(index);
                if (index > 0) {
                    joined.write((byte) 0);
                }
                if (!part.isNull(row)) {
                    joined.write(part.bytes(), part.start(row), part.end(row));
                }
            }
            joined.endValue();
        }
        return joined.build();
    }

    private long[] hashes(Batch rows, TextForm form) {
        Column values = rows.column(partitioning.column());
        BytesColumn.Builder texts = new BytesColumn.Builder(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            form.format(values, row, texts);
        }
        return KeyspaceIds.of(texts.build());
    }

    /** @param usual the ids that the rows would have if no plugin had given any */
    private Batch append(Batch rows, long[] ids, long[] usual) {
        List<Column> columns = new ArrayList<>(rows.columns());
        columns.add(KeyspaceIds.toColumn(ids));
        int count = partitioning.count();
        if (count > 1) {
            long[] ranges = new long[ids.length];
            for (int row = 0; row < ids.length; row++) {
                int share = KeyspaceIds.share(ids[row], count);
                boolean strays = partitioning.strays() && share != KeyspaceIds.share(usual[row], count);
                ranges[row] = strays ? count + share : share;
            }
            columns.add(LongColumn.of(ranges));
        }
        return rows.withColumns(columns);
    }
}
