package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.dataflow.function.Kernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One of the {@link SharedSteps}. Once it has a second user, it keeps what it computes for the rows of a batch. */
final class SharedNode implements Node {
    /** The step's outcome for the rows at some positions of the batch, which ascend. */
    private record Part(int[] positions, Column values, Failures failures) {}

    private final SharedSteps steps;
    private final Node step;
    private final Layout layout;
    private final List<Part> parts = new ArrayList<>();
    private boolean shared;

    SharedNode(SharedSteps steps, Node step, Layout layout) {
        this.steps = steps;
        this.step = step;
        this.layout = layout;
    }

    void share() {
        shared = true;
    }

    void forget() {
        parts.clear();
    }

    @Override
    public Column evaluate(Scope scope) {
        if (!shared || scope.rowCount() == 0) {
            steps.computed(scope.rowCount());
            return step.evaluate(scope);
        }
        steps.turnTo(scope.batch());
        int[] positions = scope.positions();
        Part part = parts.stream()
                .filter(known -> Arrays.equals(known.positions(), positions))
                .findAny()
                .orElseGet(() -> keep(parts.isEmpty() ? compute(scope, positions) : complete(scope, positions)));
        for (int row = 0; row < positions.length && !part.failures().isEmpty(); row++) {
            RowError error = part.failures().at(row);
            if (error != null) {
                scope.failures().add(row, error);
            }
        }
        return part.values();
    }

    private Part keep(Part part) {
        if (steps.mayKeep(part.values())) {
            parts.add(part);
        }
        return part;
    }

    /** In a scope of its own, so that it takes on no failure of the user who came first. */
    private Part compute(Scope scope, int[] positions) {
        Scope own = Scope.of(scope.batch()).select(positions, positions.length);
        Column values = step.evaluate(own);
        steps.computed(positions.length);
        return new Part(positions, values, own.failures());
    }

    /** Takes the rows that earlier users reached from their parts, and computes the rest. */
    private Part complete(Scope scope, int[] positions) {
        int[] rowAt = new int[scope.batch().size()];
        Arrays.fill(rowAt, -1);
        for (int row = 0; row < positions.length; row++) {
            rowAt[positions[row]] = row;
        }
        Assembly values = new Assembly(layout, positions.length);
        Failures failures = new Failures(positions.length);
        parts.forEach(part -> take(part, rowAt, values, failures));
        int[] missing = Arrays.stream(positions)
                .filter(position -> rowAt[position] >= 0)
                .toArray();
        if (missing.length > 0) {
            take(compute(scope, missing), rowAt, values, failures);
        }
        return new Part(positions, values.build(), failures);
    }

    /** Copies the rows that {@code rowAt} still wants, and strikes them off. */
    private static void take(Part part, int[] rowAt, Assembly values, Failures failures) {
        int mask = Kernel.rowMask(part.values());
        for (int index = 0; index < part.positions().length; index++) {
            int row = rowAt[part.positions()[index]];
            if (row >= 0) {
                rowAt[part.positions()[index]] = -1;
                values.put(row, part.values(), index & mask);
                RowError error = part.failures().at(index);
                if (error != null) {
                    failures.add(row, error);
                }
            }
        }
    }
}
