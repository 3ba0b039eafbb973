package dev.freshet.dataflow.recursion;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Relations;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Pulled;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Settles a recursive query's rounds in order, feeding the changes of each to its loop. A read runs only those it needs. */
public final class Recursion implements Operator {
    public static final int MAX_ROUNDS = 10_000;

    private static final RowError ENDLESS = new RowError(
            ErrorCode.ITERATION_LIMIT,
            "a recursive query does not end within " + MAX_ROUNDS + " iterations; its data may have a cycle",
            null,
            null);

    /** Compiles a plan that will be stepped many times, whose references read the given operators. */
    @FunctionalInterface
    public interface LoopCompiler {
        Operator compile(Plan body, Map<Integer, Operator> references);
    }

    private final RowOrder order;
    private final List<Integer> valueColumns;
    private final Operator base;
    private final Map<Feed, Operator> invariants = new LinkedHashMap<>();
    private final Round roundBefore;
    private final Operator body;
    private final List<Spine> spines = new ArrayList<>();
    private final Admission admission;

    private Recursion(Plan.Recursive recursive, Wiring wiring, LoopCompiler compiler) {
        List<Type> types = Loop.plus(recursive.types(), Type.BIGINT);
        order = RowOrder.of(
                types,
                IntStream.range(0, types.size())
                        .filter(column -> Types.isOrdered(types.get(column)))
                        .boxed()
                        .toList());
        roundBefore = new Round(order);
        valueColumns = IntStream.range(0, types.size() - 1).boxed().toList();
        base = wiring.compile(recursive.base());
        Loop loop = new Loop(recursive);
        Map<Integer, Operator> references = new HashMap<>(Map.of(recursive.id(), roundBefore));
        loop.invariants().forEach((id, plan) -> {
            Feed feed = new Feed();
            references.put(id, feed);
            invariants.put(feed, wiring.compile(plan));
        });
        body = compiler.compile(loop.body(), references);
        admission = recursive.distinct() ? new FirstRows(newSpine(), newSpine()) : new AllRows(newSpine());
        spines.forEach(wiring::keep);
    }

    public static Operator compile(Plan.Recursive recursive, Wiring wiring, LoopCompiler compiler) {
        if (Loop.reads(recursive.step(), recursive.id())) {
            return new Recursion(recursive, wiring, compiler);
        }
        // The optimizer has found that the step has no rows.
        Plan all = new Plan.Union(List.of(recursive.base(), recursive.step()));
        List<Integer> columns = IntStream.range(0, all.types().size()).boxed().toList();
        return wiring.compile(recursive.distinct() ? new Plan.Reduce(all, columns, List.of()) : all);
    }

    @Override
    public Rows open(Step step) {
        boolean first = step.mode() != Step.Mode.CHANGE;
        long keptBytes = retainedBytes();
        LongSupplier growth = () -> retainedBytes() - keptBytes;
        step.hold(growth, growth);
        Rounds derived = new Rounds(order);
        step.drain(
                base.open(step),
                batch -> derived.add(batch.withColumns(
                        Loop.plus(batch.columns(), new LongColumn(new long[batch.size()], null, batch.size())))));
        // How the loop's other inputs changed may touch any round.
        invariants.forEach((feed, input) -> feed.offer(input.open(step)));
        derive(step.inner(first ? Step.Mode.START : Step.Mode.CHANGE, step.relations()), derived, step);

        Iterator<Run> rounds = new Pulled<>(() -> nextRound(derived, step));
        return Mapping.over(Rows.concat(rounds, Rows::of), (batch, unused) -> batch.project(valueColumns), step);
    }

    @Override
    public long estimatedRows(Step step) {
        return base.estimatedRows(step);
    }

    private @Nullable Run nextRound(Rounds derived, Step step) {
        long round = Math.min(derived.first(), admission.nextDoubt());
        if (round == Long.MAX_VALUE) {
            return null;
        }
        Run admitted = admission.settle(round, derived.take(round), step);
        if (round > MAX_ROUNDS) {
            step.fail(
                    ENDLESS,
                    admitted.batches().stream()
                            .flatMapToLong(batch -> Arrays.stream(batch.diffs(), 0, batch.size()))
                            .sum());
            return Run.empty(order);
        }
        if (!admitted.isEmpty()) {
            roundBefore.change = admitted;
            derive(step.inner(Step.Mode.CHANGE, new Settled(step.relations())), derived, step);
            roundBefore.change = Run.empty(order);
        }
        return admitted;
    }

    /** Steps the loop. What it derives from a row belongs to the round after that row's. */
    private void derive(Step inner, Rounds derived, Step outer) {
        inner.drain(body.open(inner), batch -> {
            long[] rounds = Arrays.copyOf(((LongColumn) batch.column(valueColumns.size())).values(), batch.size());
            Arrays.setAll(rounds, row -> rounds[row] + 1);
            derived.add(batch.withColumns(Loop.plus(batch.project(valueColumns).columns(), LongColumn.of(rounds))));
        });
        inner.errors().batches().forEach(outer::fail);
        outer.touch(inner.touchedRows());
    }

    private Spine newSpine() {
        Spine spine = new Spine(Trace.empty(order));
        spines.add(spine);
        return spine;
    }

    private long retainedBytes() {
        return spines.stream().mapToLong(spine -> spine.trace().retainedBytes()).sum();
    }

    /** How the round before changes. A step with a correlated subquery reads it in several places. */
    private static final class Round implements Operator {
        private Run change;

        Round(RowOrder order) {
            change = Run.empty(order);
        }

        @Override
        public Rows open(Step step) {
            return Rows.of(change);
        }

        @Override
        public long estimatedRows(Step step) {
            return 0;
        }
    }

    /** Gives the loop what it was offered, once. */
    private static final class Feed implements Operator {
        private Rows offered = Rows.NONE;

        void offer(Rows rows) {
            offered = rows;
        }

        @Override
        public Rows open(Step step) {
            Rows rows = offered;
            offered = Rows.NONE;
            return rows;
        }

        @Override
        public long estimatedRows(Step step) {
            return 0;
        }
    }

    /** The relations once the loop has seen this step's changes to them. */
    private record Settled(Relations outer) implements Relations {
        @Override
        public Trace changes(long relation) {
            return Trace.empty(outer.changes(relation).order());
        }

        @Override
        public Trace before(long relation, List<Integer> key) {
            return after(relation, key);
        }

        @Override
        public Trace after(long relation, List<Integer> key) {
            return outer.after(relation, key);
        }
    }
}
