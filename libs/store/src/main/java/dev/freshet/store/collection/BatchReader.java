package dev.freshet.store.collection;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Stored;
import dev.freshet.store.database.ConflictException;
import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import dev.freshet.store.format.Frame;
import dev.freshet.store.payload.Payload;
import dev.freshet.store.payload.Payloads;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads a range of one collection's deltas, a page of batches at a time. */
final class BatchReader {
    private static final int PAGE_BATCHES = 1024;
    private static final long PAGE_BYTES = 8 << 20;

    /**
     * The next page must not begin before exact_from, or it would take that for a fold. So the first takes every batch that
     * begins so early, of which there are two at most, whatever its limits.
     */
    private static final String PAGE = """
            SELECT c.exact_from, b.id, b.last_time, b.update_count, b.byte_count, b.error_frames, b.blobs, b.inline
            FROM collection c LEFT JOIN LATERAL (
                SELECT *, sum(byte_count) OVER (ORDER BY last_time ROWS UNBOUNDED PRECEDING) - byte_count AS bytes_before,
                       row_number() OVER (ORDER BY last_time) AS place
                FROM batch
                WHERE collection_id = c.id AND last_time > $2 AND first_time <= $3 AND c.exact_from <= $4
                  AND last_time <= (SELECT coalesce(min(last_time), $3) FROM batch WHERE collection_id = $1 AND last_time >= $3)
                  AND (error_frames > 0 OR NOT $5)
                ORDER BY last_time LIMIT $6 + 1) b
              ON (b.bytes_before < %d AND b.place <= $6) OR b.first_time <= c.exact_from
            WHERE c.id = $1 ORDER BY b.last_time""".formatted(PAGE_BYTES);

    private static final String CHECKPOINT = """
            SELECT last_time, update_count, byte_count, error_frames, blobs, inline
            FROM checkpoint WHERE collection_id = $1 AND last_time <= $2""";

    /** A batch or a checkpoint, which its name tells from every other of the collection. */
    private record Listed(String name, long lastTime, long updateCount, int errorFrames, Payload payload) {}

    private record Line(@Nullable Long exactFrom, @Nullable Listed batch) {}

    private final Database database;
    private final Payloads payloads;
    private final Stored collection;
    private final RowOrder order;
    private final boolean errorsOnly;
    private final int pageBatches;

    BatchReader(Database database, Payloads payloads, Stored collection) {
        this(database, payloads, collection, false, PAGE_BATCHES);
    }

    BatchReader(Database database, Payloads payloads, Stored collection, boolean errorsOnly, int pageBatches) {
        this.pageBatches = pageBatches;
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
        return read(attempt -> attempt.deltas(after, through, after).collectList(), null);
    }

    /** All that the batches hold which reach into {@code (after, through]}. */
    Mono<List<BatchPart>> parts(long after, long through) {
        return read(
                attempt -> attempt.pages(after, through, after)
                        .concatMapIterable(Page::batches, 1)
                        .concatMap(batch -> attempt.decoded(batch, () -> new PartDecoder(order, batch.lastTime())))
                        .collectList(),
                null);
    }

    /** The sum of the deltas in {@code (after, through]}. */
    Mono<Delta> difference(long after, long through) {
        return read(attempt -> sum(attempt.deltas(after, through, after)), null).map(RunningSum::total);
    }

    /** The sum of the deltas up to a time, from the checkpoint on if that is not later. */
    Mono<RunningSum> contents(long time) {
        return read(
                attempt -> database.rows(CHECKPOINT, row -> listed("the checkpoint", row), collection.id(), time)
                        .flatMap(found -> sum(Flux.fromIterable(found)
                                .filter(checkpoint ->
                                        errorsOnly ? checkpoint.errorFrames() > 0 : checkpoint.updateCount() > 0)
                                .concatMap(checkpoint -> attempt.deltas(checkpoint, 0, time))
                                .concatWith(attempt.deltas(
                                        found.isEmpty() ? 0 : found.get(0).lastTime(), time, time)))),
                null);
    }

    /** The errors at a time, from only the frames that hold any. */
    Mono<Run> errors(long time) {
        return new BatchReader(database, payloads, collection, true, pageBatches)
                .contents(time)
                .map(sum -> sum.total().errors());
    }

    Mono<List<StoredFrame>> framesOfChanges(long after, long through) {
        return read(attempt -> attempt.frames(after, through, after).collectList(), null)
                .doOnNext(Collections::reverse);
    }

    Mono<List<StoredFrame>> framesOfContents(long time) {
        return read(
                        attempt -> database.rows(
                                        CHECKPOINT, row -> listed("the checkpoint", row), collection.id(), time)
                                .flatMap(found -> Flux.fromIterable(found)
                                        .filter(checkpoint -> checkpoint.updateCount() > 0)
                                        .concatMapIterable(checkpoint -> frames(checkpoint, 0, time))
                                        .concatWith(attempt.frames(
                                                found.isEmpty()
                                                        ? 0
                                                        : found.get(0).lastTime(),
                                                time,
                                                time))
                                        .collectList()),
                        null)
                .doOnNext(Collections::reverse);
    }

    private List<StoredFrame> frames(Listed batch, long after, long through) {
        Payload payload = batch.payload();
        return payload.inline() != null
                ? List.of(new StoredFrame(collection.id(), batch.lastTime(), after, through, null, payload.inline()))
                : payload.blobs().stream()
                        .map(blob -> new StoredFrame(collection.id(), batch.lastTime(), after, through, blob, null))
                        .toList();
    }

    private Mono<RunningSum> sum(Flux<TimedDelta> deltas) {
        return deltas.collect(() -> new RunningSum(order), RunningSum::add);
    }

    /** Starts again whenever compaction has taken away what an attempt was about to read. */
    private <T> Mono<T> read(Function<Attempt, Mono<T>> reading, @Nullable String suspect) {
        return Mono.defer(() -> {
            Attempt attempt = new Attempt(suspect);
            return reading.apply(attempt)
                    .onErrorResume(ConflictException.class, overtaken -> read(reading, attempt.lost));
        });
    }

    private final class Attempt {
        /** The batch that lost a blob in the attempt before: if it is still listed, it is damaged. */
        private final @Nullable String suspect;

        private volatile @Nullable String lost;

        Attempt(@Nullable String suspect) {
            this.suspect = suspect;
        }

        /** The time {@code exactAt} must not have been folded into a later one. */
        Flux<TimedDelta> deltas(long after, long through, long exactAt) {
            return pages(after, through, exactAt)
                    .concatMap(page ->
                            Flux.fromIterable(page.batches()).concatMap(batch -> deltas(batch, page.after(), through)));
        }

        Flux<StoredFrame> frames(long after, long through, long exactAt) {
            return pages(after, through, exactAt)
                    .concatMap(page -> Flux.fromIterable(page.batches())
                            .concatMapIterable(batch -> BatchReader.this.frames(batch, page.after(), through)));
        }

        Flux<Page> pages(long after, long through, long exactAt) {
            return page(after, through, exactAt)
                    .expand(page -> page.isFull(pageBatches) && page.end() < through
                            ? page(page.end(), through, exactAt)
                            : Mono.empty());
        }

        Flux<TimedDelta> deltas(Listed batch, long after, long through) {
            return decoded(batch, () -> new DeltaDecoder(order, batch.lastTime(), after, through));
        }

        <T> Flux<T> decoded(Listed batch, Supplier<BatchDecoder<T>> decoders) {
            return decode(batch, decoders)
                    .onErrorMap(ConflictException.class, missing -> {
                        lost = batch.name();
                        return batch.name().equals(suspect)
                                ? Frame.damaged(name(batch), String.valueOf(missing.getMessage()), null)
                                : missing;
                    })
                    .flatMapIterable(decoded -> decoded);
        }
    }

    /** The first batch may reach back before {@code after}, if it was joined since the page before. */
    private record Page(long after, long exactFrom, List<Listed> batches) {
        boolean isFull(int mostBatches) {
            return batches.size() >= mostBatches
                    || batches.stream()
                                    .mapToLong(batch -> batch.payload().byteCount())
                                    .sum()
                            >= PAGE_BYTES;
        }

        /** What was written ahead lies just before exact_from, and no batch need follow it there. */
        long end() {
            return Math.max(exactFrom, batches.get(batches.size() - 1).lastTime());
        }
    }

    private Mono<Page> page(long after, long through, long exactAt) {
        return database.rows(PAGE, BatchReader::line, collection.id(), after, through, exactAt, errorsOnly, (long)
                        pageBatches)
                .map(lines -> checked(lines, after, exactAt));
    }

    private Page checked(List<Line> lines, long after, long exactAt) {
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
        if (after > 0 && after < exactFrom) {
            throw new ConflictException(name() + " was folded while it was being read");
        }
        return new Page(
                after,
                exactFrom,
                lines.stream().map(Line::batch).filter(Objects::nonNull).toList());
    }

    private <T> Mono<List<T>> decode(Listed batch, Supplier<BatchDecoder<T>> decoders) {
        return payloads.read(
                        errorsOnly ? batch.payload().last(batch.errorFrames()) : batch.payload(),
                        frame -> Frame.decode(frame, () -> name(batch)))
                .collect(
                        decoders,
                        (decoder, sections) -> sections.stream()
                                .filter(section -> !errorsOnly || section.tag() == DeltaCodec.ERRORS)
                                .forEach(decoder::add))
                .map(decoder -> {
                    if (!errorsOnly && decoder.updateCount() != batch.updateCount()) {
                        throw Frame.damaged(
                                name(batch),
                                "it holds " + decoder.updateCount() + " updates, not " + batch.updateCount(),
                                null);
                    }
                    return decoder.finish();
                })
                .onErrorMap(
                        failure -> failure instanceof IllegalArgumentException || failure instanceof ClassCastException,
                        failure -> Frame.damaged(
                                name(batch), "its rows do not have the collection's types and order", failure));
    }

    private String name(Listed batch) {
        return batch.name() + " of " + name();
    }

    private String name() {
        if (collection instanceof Mirror mirror) {
            return "the mirror of " + mirror.table().qualifiedName();
        }
        return "relation " + ((Relation) collection).name();
    }

    private static Line line(Fields row) {
        Long exactFrom = row.optional("exact_from", Long.class);
        Long id = row.optional("id", Long.class);
        return new Line(exactFrom, id == null ? null : listed("batch " + id, row));
    }

    private static Listed listed(String kind, Fields row) {
        long lastTime = row.number("last_time");
        return new Listed(
                kind + " (time " + lastTime + ")",
                lastTime,
                row.number("update_count"),
                row.get("error_frames", Integer.class),
                new Payload(
                        row.optional("inline", byte[].class),
                        List.of(row.get("blobs", String[].class)),
                        row.number("byte_count")));
    }
}
