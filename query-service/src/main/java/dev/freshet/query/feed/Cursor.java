package dev.freshet.query.feed;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.Run;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.query.memory.MemoryBudget;
import dev.freshet.service.work.Workers;
import dev.freshet.store.timeline.Frontiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A place among the times of one topic, which moves on in bounded strides. It takes one call at a time. */
final class Cursor {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long STRIDE_BYTES = 1 << 20;

    /** What all cursors work with. */
    record Tools(Inputs inputs, Meanings meanings, Workers workers, MemoryBudget memory) {}

    /**
     * All the updates up to and including {@code through}.
     *
     * @param meaning what the name means then
     * @param caughtUp whether the same frontiers allow no further stride
     * @param failure why the feed ends after this
     */
    record Stride(
            List<Update> updates,
            long through,
            Meaning meaning,
            boolean caughtUp,
            @Nullable Throwable failure) {}

    private final Topic topic;
    private final Updates updates;
    private final Tools tools;
    private Workers workers;
    private final MemoryBudget.Account memory;

    /** How far updates have been made. */
    private long time;

    private Meaning meaning;
    private @Nullable Stepper stepper;

    /** How far changes have been taken. That is past {@link #time} only in a gap. */
    private long stepped;

    private @Nullable Gap gap;

    /** The time of the last catalog that was consulted, and when by that the meaning ends. */
    private long catalogTime;

    private long end = NEVER;

    /** The inputs at {@link #time}, if they were at hand. A swap needs them, and may come with their drop. */
    private @Nullable Map<Long, Contents> contents;

    /** Starts at a time at which the name has that meaning, and no error. */
    Cursor(Topic topic, Tools tools, Meaning meaning, long time, @Nullable Map<Long, Contents> contents) {
        this.topic = topic;
        this.updates = new Updates(topic);
        this.tools = tools;
        this.workers = tools.workers();
        this.memory = tools.memory().newAccount();
        this.meaning = meaning;
        this.time = time;
        this.stepped = time;
        this.contents = contents;
    }

    /** Computes on other workers from now on. */
    Cursor on(Workers others) {
        workers = others;
        return this;
    }

    /** Moves towards {@code limit}, as far as the frontiers allow. It never fails. */
    Mono<Stride> advance(Frontiers frontiers, long limit) {
        return tools.inputs()
                .store()
                .catalog()
                .at(frontiers.catalogTime())
                .flatMap(present -> consult(present).then(Mono.defer(() -> move(frontiers, present, limit))))
                .onErrorResume(failure -> Mono.just(stride(List.of(), true, isDrop(failure) ? null : failure)));
    }

    /** Whether an input was dropped after the frontiers were read. The next ones show what became of the name. */
    private static boolean isDrop(Throwable failure) {
        return failure instanceof FreshetException known && known.code() == ErrorCode.NOT_FOUND;
    }

    private Mono<Void> consult(Catalog present) {
        if (present.time() == catalogTime) {
            return Mono.empty();
        }
        Mono<Long> ending = end != NEVER || meaning.holdsIn(present)
                ? Mono.just(end)
                : tools.meanings().end(meaning, Math.max(time, catalogTime));
        Mono<Meaning> retyping =
                meaning.isTypedAs(present) ? Mono.empty() : tools.meanings().at(topic.selection(), time, present);
        return ending.doOnNext(found -> end = found)
                .then(retyping.doOnNext(retyped -> adopt(retyped, null)))
                .then(Mono.fromRunnable(() -> catalogTime = present.time()));
    }

    private Mono<Stride> move(Frontiers frontiers, Catalog present, long limit) {
        boolean ends = end != NEVER && end <= limit;
        boolean dropped = meaning.relations().stream()
                .anyMatch(input -> frontiers.collection(input.id()).isEmpty());
        if (ends && (dropped || stepped == end - 1)) {
            return swap(frontiers, present);
        }
        long through = Math.min(Inputs.completeThrough(meaning, frontiers), Math.min(end - 1, limit));
        if (through > stepped) {
            return ready(frontiers)
                    .then(tools.inputs().changes(meaning, frontiers, stepped, through))
                    .flatMap(stretch -> stretch.changes().isEmpty()
                            ? Mono.just(step(stretch, through, ends))
                            : compute(() -> step(stretch, through, ends)));
        }
        FreshetException stopped = stoppage(meaning, frontiers);
        return stopped != null && ends ? swap(frontiers, present) : Mono.just(stride(List.of(), true, stopped));
    }

    private Mono<Void> ready(Frontiers frontiers) {
        if (stepper != null) {
            return Mono.empty();
        }
        Mono<Map<Long, Contents>> first = meaning.needsState() ? contents(frontiers) : Mono.just(Map.of());
        return first.flatMap(found -> compute(() -> stepper = new Stepper(meaning, found, time, memory)))
                .then();
    }

    private Stride step(Inputs.Stretch stretch, long goal, boolean ends) {
        List<Update> made = new ArrayList<>();
        long bytes = 0;
        long reached = stretch.through();
        // The cursor moves only at the end, so that a stride which throws is no part of the place to resume.
        long readable = time;
        for (Map.Entry<Long, Map<Long, Delta>> changes : stretch.changes().entrySet()) {
            long at = changes.getKey();
            if (bytes >= STRIDE_BYTES) {
                reached = at - 1;
                break;
            }
            Delta change = requireNonNull(stepper).step(changes.getValue(), at);
            if (gap == null) {
                readable = at - 1;
                if (!change.errors().isEmpty()) {
                    gap = new Gap(meaning);
                    contents = stretch.at(readable).orElse(null);
                }
            }
            Optional<Run> rows = gap == null ? Optional.of(change.rows()) : gap.add(change, at, memory);
            // Even with no rows, an update says which times a gap has passed over.
            if (rows.isPresent() && (gap != null || !rows.get().isEmpty())) {
                made.add(updates.change(meaning, rows.get(), at).from(readable));
                bytes += rows.get().retainedBytes();
                gap = null;
            }
        }
        stepped = reached;
        boolean caughtUp = reached == goal && !ends;
        if (gap != null) {
            time = readable;
            return stride(made, caughtUp, caughtUp ? gap.failure() : null);
        }
        time = reached;
        contents = stretch.at(reached).orElse(null);
        return stride(made, caughtUp, null);
    }

    /**
     * Goes to the next meaning. If the old one's inputs were dropped, stopped or in error before its end, whatever changed in them
     * since {@link #time} is part of the difference.
     */
    private Mono<Stride> swap(Frontiers frontiers, Catalog present) {
        return tools.meanings()
                .at(topic.selection(), end, present)
                .flatMap(next -> {
                    if (Inputs.completeThrough(next, frontiers) < end) {
                        return Mono.just(stride(List.of(), true, stoppage(next, frontiers)));
                    }
                    return Mono.zip(contents(frontiers), tools.inputs().contents(next, frontiers, end))
                            .onErrorComplete(Cursor::isDrop)
                            .flatMap(both -> compute(() -> cross(both.getT1(), next, both.getT2())))
                            .switchIfEmpty(Mono.fromSupplier(() -> stride(List.of(), true, null)));
                })
                .onErrorResume(
                        Cursor::isDrop,
                        unknown -> Mono.just(stride(
                                List.of(),
                                true,
                                new FreshetException(
                                        ErrorCode.NOT_FOUND,
                                        "\"" + meaning.name() + "\" was dropped or renamed at time " + end))));
    }

    private Stride cross(Map<Long, Contents> before, Meaning next, Map<Long, Contents> after) {
        Update difference = updates.difference(
                        new Updates.State(meaning, before, time), new Updates.State(next, after, end), memory)
                .from(time);
        time = end;
        end = NEVER;
        catalogTime = 0;
        adopt(next, after);
        return stride(List.of(difference), false, null);
    }

    private void adopt(Meaning next, @Nullable Map<Long, Contents> itsContents) {
        meaning = next;
        stepper = null;
        stepped = time;
        gap = null;
        contents = itsContents;
    }

    private Mono<Map<Long, Contents>> contents(Frontiers frontiers) {
        return contents == null ? tools.inputs().contents(meaning, frontiers, time) : Mono.just(contents);
    }

    /** Why a view behind a meaning does not go on, if one has stopped. */
    private static @Nullable FreshetException stoppage(Meaning meaning, Frontiers frontiers) {
        return meaning.inputs().stream()
                .flatMap(input -> input.failure(frontiers, Long.MAX_VALUE).stream())
                .findFirst()
                .orElse(null);
    }

    private <T> Mono<T> compute(Supplier<T> work) {
        return workers.call(() -> {
            try (memory) {
                return work.get();
            }
        });
    }

    private Stride stride(List<Update> made, boolean caughtUp, @Nullable Throwable failure) {
        return new Stride(made, time, meaning, caughtUp, failure);
    }
}
