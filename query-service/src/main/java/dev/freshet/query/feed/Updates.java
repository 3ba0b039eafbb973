package dev.freshet.query.feed;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.query.rows.RowJson;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Makes one topic's updates. In each, removals come first, so that a client can apply them to a map by key in order. */
record Updates(Topic topic) {
    /** How much of a relation's rows is consolidated at a time, when all of them are sent. */
    private static final long STRETCH_BYTES = 512 << 10;

    private static final RowOrder RENDERED = RowOrder.of(List.of(Type.BYTEA), List.of());

    /** One meaning's rows at one time. */
    record State(Meaning meaning, Map<Long, Contents> contents, long time) {
        Iterator<Batch> rows() {
            return meaning.rows(contents, time);
        }
    }

    /** The opening of a feed that starts with all rows. */
    Update start(State state) {
        return update(
                state.time(),
                state.meaning(),
                0,
                List.of(columns(state.meaning(), state.time()), everyRow(state, false, state.time())));
    }

    /** The opening of a feed that resumes. */
    Update resumption(Meaning meaning, long time) {
        return update(time, meaning, 0, List.of(columns(meaning, time)));
    }

    Update change(Meaning meaning, Run rows, long time) {
        Supplier<UnaryOperator<Batch>> render = () -> render(meaning);
        return update(
                time,
                meaning,
                rows.retainedBytes(),
                List.of(lines(rows, true, render, time), lines(rows, false, render, time)));
    }

    /** The step from one meaning to the next. Old rows leave under the old columns, and new ones come under the new. */
    Update difference(State old, State next, Supervisor supervisor) {
        long time = next.time();
        Meaning before = old.meaning();
        Meaning after = next.meaning();
        if (!before.columns().stream()
                .map(Field::name)
                .toList()
                .equals(after.columns().stream().map(Field::name).toList())) {
            // No row stays, so nothing need be gathered.
            return update(
                    time,
                    after,
                    0,
                    List.of(everyRow(old, true, time), columns(after, time), everyRow(next, false, time)));
        }
        // Across a change of types, a row stays if it looks the same to the client.
        boolean typed = before.columns().equals(after.columns());
        Run rows = typed
                ? subtract(after.order(), old.rows(), batch -> batch, next.rows(), batch -> batch, supervisor)
                : subtract(RENDERED, old.rows(), render(before), next.rows(), render(after), supervisor);
        Supplier<UnaryOperator<Batch>> render = () -> typed ? render(after) : batch -> batch;
        Iterable<byte[]> columns = typed && before.key().equals(after.key()) ? List.of() : columns(after, time);
        return update(
                time,
                after,
                rows.retainedBytes(),
                List.of(lines(rows, true, render, time), columns, lines(rows, false, render, time)));
    }

    /** Takes from the two sides in turn, so that rows which both have in a like order cancel early. */
    private static Run subtract(
            RowOrder order,
            Iterator<Batch> old,
            UnaryOperator<Batch> oldForm,
            Iterator<Batch> next,
            UnaryOperator<Batch> nextForm,
            Supervisor supervisor) {
        RunBuilder sum = new RunBuilder(order);
        long lead = 0;
        while (old.hasNext() || next.hasNext()) {
            boolean removes = old.hasNext() && (lead >= 0 || !next.hasNext());
            Batch batch = removes ? oldForm.apply(old.next()).negate() : nextForm.apply(next.next());
            lead += removes ? -batch.size() : batch.size();
            sum.add(batch);
            supervisor.check(sum.retainedBytes() - sum.sortedBytes(), sum.sortedBytes());
        }
        return sum.build();
    }

    private Update update(long time, Meaning meaning, long retainedBytes, List<Iterable<byte[]>> lines) {
        List<Iterable<byte[]>> parts = new ArrayList<>(lines);
        parts.add(List.of(topic.framing().progress(time)));
        return new Update(time - 1, time, meaning, parts, false, retainedBytes);
    }

    private Iterable<byte[]> columns(Meaning meaning, long time) {
        return List.of(topic.framing().columns(time, meaning.columns(), meaning.key()));
    }

    private Iterable<byte[]> lines(Run rows, boolean removals, Supplier<UnaryOperator<Batch>> render, long time) {
        return () -> new ChangeLines(rows.batches().iterator(), removals, render.get(), topic.framing(), time);
    }

    private Iterable<byte[]> everyRow(State state, boolean removals, long time) {
        Meaning meaning = state.meaning();
        return () -> new ChangeLines(
                new Stretches(state.rows(), meaning.order(), removals),
                removals,
                render(meaning),
                topic.framing(),
                time);
    }

    private UnaryOperator<Batch> render(Meaning meaning) {
        return RowJson.object(meaning.columns(), topic.format())::render;
    }

    /** Rows, consolidated a bounded stretch at a time. */
    private static final class Stretches implements Iterator<Batch> {
        private final Iterator<Batch> rows;
        private final RowOrder order;
        private final boolean negated;
        private Iterator<Batch> stretch = Collections.emptyIterator();

        Stretches(Iterator<Batch> rows, RowOrder order, boolean negated) {
            this.rows = rows;
            this.order = order;
            this.negated = negated;
        }

        @Override
        public boolean hasNext() {
            return stretch.hasNext() || rows.hasNext();
        }

        @Override
        public Batch next() {
            if (!stretch.hasNext()) {
                RunBuilder gathered = new RunBuilder(order);
                while (gathered.retainedBytes() < STRETCH_BYTES && rows.hasNext()) {
                    gathered.add(rows.next());
                }
                stretch = gathered.build().batches().iterator();
            }
            return negated ? stretch.next().negate() : stretch.next();
        }
    }
}
