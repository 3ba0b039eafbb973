package dev.freshet.transform.source;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Stored;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.store.Store;
import dev.freshet.store.collection.WrittenAhead;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.transform.plugin.run.PluginRunner;
import dev.freshet.transform.plugin.run.PluginStage;
import dev.freshet.transform.subsource.Projection;
import dev.freshet.transform.subsource.Routing;
import java.util.List;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Makes a subsource's collection right again, whatever it holds, and shows only the difference. Beside the stream it
 * works out what the subsource should hold at one boundary, less what it does hold; the changes since are added.
 *
 * <p>Nothing else may change the collection until the refill is done or cancelled.
 */
final class Refill {
    /** Begins the refills of one source. */
    record Starter(Store store, Background background, Draft draft, PluginRunner plugins) {
        /** Gives a subsource that has not started its first contents, as the sum of some deltas. */
        Refill first(Subsource subsource, List<Delta> parts) {
            return begin(subsource, false, held -> parts);
        }

        /** Reads back what a plugin has emitted, and sets it against its input from a mirror's rows. */
        PluginFeed toPlugin(Table table, Subsource subsource, boolean started, PluginStage.Standing standing) {
            Trace rows = table.rows().trace();
            Projection projection = new Projection(table.mirror(), subsource);
            Routing routing = new Routing(table.mirror(), subsource);
            PluginStage.Host host = work -> background.start(work).running();
            Mono<PluginStage> stage = withHeld(
                    subsource,
                    started,
                    held -> new PluginStage(
                            plugins, host, subsource, routing, held, projection.apply(rows.scan()), standing));
            return new PluginFeed(background.start(stage), new Uncommitted(projection.order()));
        }

        /** Computes a subsource anew from its mirror's rows. */
        Refill from(Table table, Subsource subsource, boolean started) {
            Trace rows = table.rows().trace();
            Projection projection = new Projection(table.mirror(), subsource);
            return begin(subsource, started, held -> List.of(projection.apply(rows.scan()), held.negate()));
        }

        /** Gives a subsource one error in place of any others. Its rows stay, so that healing it changes few. */
        Refill toFailure(RowError failure, Subsource subsource, boolean started) {
            BatchBuilder error = new BatchBuilder(RowError.TYPES, 1);
            failure.appendTo(error, 1);
            Run noRows = Run.empty(orderOf(subsource));
            Delta wanted = new Delta(noRows, Run.of(Delta.ERROR_ORDER, error.build()));
            return begin(
                    subsource,
                    started,
                    held -> List.of(wanted, new Delta(noRows, held.errors().negate())));
        }

        private Refill begin(Subsource subsource, boolean started, Function<Delta, List<Delta>> corrections) {
            RowOrder order = orderOf(subsource);
            Mono<Delta> difference = withHeld(subsource, started, held -> Delta.merge(order, corrections.apply(held)));
            Mono<Outcome> outcome = difference.flatMap(delta -> started
                    ? Mono.just(new Outcome(delta, WrittenAhead.NOTHING))
                    : store.collections()
                            .writeAhead(subsource.id(), delta)
                            .map(written -> new Outcome(Delta.empty(order), written)));
            return new Refill(background.start(outcome), new Uncommitted(order));
        }

        /** Computes something from what a collection holds, beside the stream. */
        private <T> Mono<T> withHeld(Subsource subsource, boolean started, Function<Delta, T> work) {
            return (started ? stored(subsource) : Mono.just(List.<Delta>of()))
                    .flatMap(parts ->
                            background.workers().call(() -> work.apply(Delta.merge(orderOf(subsource), parts))));
        }

        /** Waits for the steps that are on their way to the store, since they may still change it. */
        private Mono<List<Delta>> stored(Subsource subsource) {
            return draft.stored()
                    .then(store.timeline().fresh())
                    .flatMap(frontiers -> contents(store, subsource, frontiers));
        }

        private static RowOrder orderOf(Subsource subsource) {
            return RowOrder.of(subsource.types(), subsource.key());
        }
    }

    /** The first contents of a subsource are written here, so that its siblings' commits do not wait behind them. */
    private record Outcome(Delta unwritten, WrittenAhead written) {}

    private final Background.Job<Outcome> job;
    private final Uncommitted changes;

    private Refill(Background.Job<Outcome> job, Uncommitted changes) {
        this.job = job;
        this.changes = changes;
    }

    /** Deltas whose sum is what a collection holds now. Empty if it has been dropped. */
    static Mono<List<Delta>> contents(Store store, Stored collection, Frontiers frontiers) {
        return store.collections()
                .contents(collection, frontiers.clock())
                .onErrorComplete(
                        failure -> failure instanceof FreshetException known && known.code() == ErrorCode.NOT_FOUND);
    }

    void add(Delta change) {
        changes.add(change);
    }

    boolean isDone() {
        return job.result().isPresent();
    }

    /** What brings the collection to the last boundary. Call it once, when it is done. */
    Delta take() {
        changes.add(job.result().orElseThrow().unwritten());
        return changes.take();
    }

    /** What a subsource that has not started holds beside what {@link #take} gives. */
    WrittenAhead written() {
        return job.result().orElseThrow().written();
    }

    void cancel() {
        job.cancel();
    }
}
