package dev.freshet.store.collection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Stored;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import dev.freshet.store.format.Frame;
import dev.freshet.store.format.Section;
import dev.freshet.store.payload.Payload;
import dev.freshet.store.payload.Payloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Reads a range of one collection's deltas. */
final class BatchReader {
    private static final String SQL = """
            SELECT c.exact_from, b.id, b.last_time, b.update_count, b.byte_count, b.error_frames, b.blobs, b.inline
            FROM collection c LEFT JOIN LATERAL (
                SELECT * FROM batch
                WHERE collection_id = c.id AND last_time > $2 AND first_time <= $3 AND c.exact_from <= $4
                    AND (error_frames > 0 OR NOT $5)) b ON true
            WHERE c.id = $1 ORDER BY b.last_time""";

    private record Listed(long id, long lastTime, long updateCount, int errorFrames, Payload payload) {}

    private record Line(@Nullable Long exactFrom, @Nullable Listed batch) {}

    private final Database database;
    private final Payloads payloads;
    private final Stored collection;
    private final RowOrder order;
    private final boolean errorsOnly;

    BatchReader(Database database, Payloads payloads, Stored collection) {
        this(database, payloads, collection, false);
    }

    private BatchReader(Database database, Payloads payloads, Stored collection, boolean errorsOnly) {
        this.errorsOnly = errorsOnly;
        this.database = database;
        this.payloads = payloads;
        this.collection = collection;
        order = RowOrder.of(collection.types(), collection.key());
    }

    RowOrder order() {
        return order;
    }

    /** The deltas in {@code (after, through]}. */
    Mono<List<TimedDelta>> changes(long after, long through) {
        return read(after, through, after, deltas -> deltas, 0);
    }

    /** The sum of each batch's deltas up to a time. */
    Mono<List<Delta>> contents(long time) {
        return read(0, time, time, this::sum, 0);
    }

    /** The errors at a time, from only the frames that hold any. */
    Mono<Run> errors(long time) {
        return new BatchReader(database, payloads, collection, true)
                .contents(time)
                .map(parts -> Delta.merge(order, parts).errors());
    }

    private List<Delta> sum(List<TimedDelta> deltas) {
        Delta sum = deltas.size() == 1
                ? deltas.get(0).delta()
                : Delta.merge(order, deltas.stream().map(TimedDelta::delta).toList());
        return sum.isEmpty() ? List.of() : List.of(sum);
    }

    /**
     * Lists and decodes the batches, and lists them again if one has lost a blob.
     *
     * @param exactAt the time that must not have been folded into a later one
     * @param suspect the id of the batch that lost a blob in the attempt before: if it is still listed, it is damaged
     */
    private <T> Mono<List<T>> read(
            long after, long through, long exactAt, Function<List<TimedDelta>, List<T>> perBatch, long suspect) {
        return Mono.defer(() -> {
            AtomicLong reading = new AtomicLong();
            return database.rows(SQL, BatchReader::line, collection.id(), after, through, exactAt, errorsOnly)
                    .flatMapIterable(lines -> batches(lines, exactAt))
                    .concatMap(batch -> {
                        reading.set(batch.id());
                        return decode(batch, after, through)
                                .onErrorMap(
                                        failure -> failure instanceof ConflictException && batch.id() == suspect,
                                        failure ->
                                                Frame.damaged(name(batch), String.valueOf(failure.getMessage()), null))
                                .map(perBatch);
                    })
                    .<List<T>>collect(ArrayList::new, List::addAll)
                    .onErrorResume(
                            ConflictException.class, missing -> read(after, through, exactAt, perBatch, reading.get()));
        });
    }

    private List<Listed> batches(List<Line> lines, long exactAt) {
        if (lines.isEmpty()) {
            throw new FreshetException(ErrorCode.NOT_FOUND, name() + " has been dropped");
        }
        Long exactFrom = lines.get(0).exactFrom();
        if (exactFrom == null) {
            throw new FreshetException(ErrorCode.NOT_READY, name() + " has not been loaded yet");
        }
        if (exactAt < exactFrom) {
            throw new FreshetException(
                    ErrorCode.COMPACTED, name() + " has no history before " + exactFrom + ", so none at " + exactAt);
        }
        return lines.stream().map(Line::batch).filter(Objects::nonNull).toList();
    }

    private Mono<List<TimedDelta>> decode(Listed batch, long after, long through) {
        return payloads.read(
                        errorsOnly ? batch.payload().last(batch.errorFrames()) : batch.payload(),
                        frame -> Frame.decode(frame, () -> name(batch)))
                .<List<Section>>collect(ArrayList::new, List::addAll)
                .map(sections -> {
                    long updateCount = sections.stream()
                            .flatMap(section -> section.batches().stream())
                            .mapToLong(Batch::size)
                            .sum();
                    if (!errorsOnly && updateCount != batch.updateCount()) {
                        throw Frame.damaged(
                                name(batch), "it holds " + updateCount + " updates, not " + batch.updateCount(), null);
                    }
                    try {
                        return DeltaCodec.decode(
                                errorsOnly ? DeltaCodec.errorsAmong(sections) : sections,
                                order,
                                batch.lastTime(),
                                after,
                                through);
                    } catch (IllegalArgumentException | ClassCastException failure) {
                        throw Frame.damaged(
                                name(batch), "its rows do not have the collection's types and order", failure);
                    }
                });
    }

    private String name(Listed batch) {
        return "batch " + batch.id() + " (time " + batch.lastTime() + ") of " + name();
    }

    private String name() {
        if (collection instanceof Mirror mirror) {
            return "the mirror of " + mirror.table().schema() + "."
                    + mirror.table().name();
        }
        return "relation " + ((Relation) collection).name();
    }

    private static Line line(Fields row) {
        Long exactFrom = row.optional("exact_from", Long.class);
        Long id = row.optional("id", Long.class);
        if (id == null) {
            return new Line(exactFrom, null);
        }
        Payload payload = new Payload(
                row.optional("inline", byte[].class),
                List.of(row.get("blobs", String[].class)),
                row.number("byte_count"));
        return new Line(
                exactFrom,
                new Listed(
                        id,
                        row.number("last_time"),
                        row.number("update_count"),
                        row.get("error_frames", Integer.class),
                        payload));
    }
}
