package dev.freshet.transform.plugin.run;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.transform.subsource.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some calls that have been made.
 *
 * @param failedCalls those of them that gave an error
 * @param given what they add to the subsource
 */
record Results(Run calls, Run failedCalls, Delta given) {
    /** Gathers whole calls into batches of stored rows. A call ends with its upstream key, that key's hash and its origin. */
    static final class Builder {
        private static final long BATCH_BYTES = 1 << 20;

        private final Routing routing;
        private final int width;

        /** The returned columns, the plugin's keyspace id, the upstream key's hash and the origin. */
        private final List<Type> unroutedTypes;

        private final RunBuilder calls;
        private final RunBuilder failedCalls;
        private final RunBuilder rows;
        private final RunBuilder errors = new RunBuilder(Delta.ERROR_ORDER);
        private BatchBuilder unrouted;
        private long unroutedBytes;
        private long bytes;

        /** The calls of one batch that have been made are its first {@code made}. */
        private @Nullable Batch current;

        private int made;

        Builder(Subsource subsource, Routing routing, RowOrder callOrder) {
            this.routing = routing;
            width = subsource.columns().size();
            unroutedTypes = Stream.concat(
                            Field.types(subsource.columns()).stream(), Stream.of(Type.BIGINT, Type.BIGINT, Type.UUID))
                    .toList();
            calls = new RunBuilder(callOrder);
            failedCalls = new RunBuilder(callOrder);
            rows = new RunBuilder(RowOrder.of(subsource.types(), subsource.key()));
            unrouted = new BatchBuilder(unroutedTypes, 0);
        }

        /** @param emitted chunks of the returned columns and the plugin's keyspace id */
        void succeeded(Batch batch, int call, List<Batch> emitted) {
            for (Batch chunk : emitted) {
                for (int column = 0; column <= width; column++) {
                    unrouted.column(column).appendRange(chunk.column(column), 0, chunk.size());
                }
                for (int row = 0; row < chunk.size(); row++) {
                    unrouted.column(width + 1).append(batch.column(batch.width() - 2), call);
                    unrouted.column(width + 2).append(batch.column(batch.width() - 1), call);
                    unrouted.endRow(1);
                }
                unroutedBytes += chunk.retainedBytes();
                if (unrouted.size() >= Batch.TARGET_ROWS || unroutedBytes >= BATCH_BYTES) {
                    route();
                }
            }
            note(batch, call);
        }

        void failed(Batch batch, int call, RowError error) {
            Batch one = batch.copyRange(call, call + 1);
            BytesColumn key = (BytesColumn) one.column(one.width() - 3);
            BatchBuilder described = new BatchBuilder(RowError.TYPES, 1);
            new RowError(error.code(), error.message(), key.isNull(0) ? null : key.copyString(0), error.value())
                    .appendTo(described, 1);
            List<Column> columns = new ArrayList<>(described.build().columns());
            columns.set(columns.size() - 1, Origins.of(one).column(0));
            errors.add(one.withColumns(columns));
            failedCalls.add(one);
            note(batch, call);
        }

        /** The memory that the rows take, but for the last few. */
        long bytes() {
            return bytes;
        }

        Results build() {
            route();
            endBatch();
            return new Results(calls.build(), failedCalls.build(), new Delta(rows.build(), errors.build()));
        }

        private void note(Batch batch, int call) {
            if (call == 0) {
                endBatch();
                current = batch;
            }
            made = call + 1;
        }

        private void endBatch() {
            if (current != null) {
                calls.add(made == current.size() ? current : current.copyRange(0, made));
            }
        }

        private void route() {
            Batch batch = unrouted.build();
            unrouted = new BatchBuilder(unroutedTypes, 0);
            unroutedBytes = 0;
            Batch routed = routing.route(
                    batch.withColumns(batch.columns().subList(0, width)),
                    (LongColumn) batch.column(width + 1),
                    (LongColumn) batch.column(width));
            List<Column> columns = new ArrayList<>(routed.columns());
            columns.add(batch.column(width + 2));
            Batch whole = batch.withColumns(columns);
            bytes += whole.retainedBytes();
            rows.add(whole);
        }
    }
}
