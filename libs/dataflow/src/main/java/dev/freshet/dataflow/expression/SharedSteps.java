package dev.freshet.dataflow.expression;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes evaluators that have their equal steps in common. While they are given the same batch, one after another, such a
 * step is computed at most once for a row, and only if one of them reaches it. Each gets the very values and errors that
 * it would get alone. One thread at a time uses them all.
 */
public final class SharedSteps {
    /** Beyond this a batch's values are computed again rather than kept, as {@link Piecemeal} needs them to be freed. */
    private static final long MAX_KEPT_BYTES = 64L << 20;

    private final Map<Expression, Node> nodes = new HashMap<>();
    private final List<SharedNode> steps = new ArrayList<>();
    private @Nullable Batch current;
    private long keptBytes;
    private long computedValues;

    public Evaluator evaluator(List<? extends Expression> expressions) {
        return new Evaluator(expressions.stream().map(this::node).toList());
    }

    /** How many times a step has been computed for a row. */
    public long computedValues() {
        return computedValues;
    }

    /** Frees what is kept of the last batch. */
    public void forget() {
        steps.forEach(SharedNode::forget);
        current = null;
        keptBytes = 0;
    }

    void turnTo(Batch batch) {
        if (!batch.equals(current)) {
            forget();
            current = batch;
        }
    }

    void computed(int rowCount) {
        computedValues += rowCount;
    }

    boolean mayKeep(Column values) {
        keptBytes += values.retainedBytes();
        return keptBytes <= MAX_KEPT_BYTES;
    }

    private Node node(Expression expression) {
        Node node = nodes.get(expression);
        if (node == null) {
            node = Compiler.compile(expression, this::node);
            if (!(node instanceof ConstantNode || expression instanceof Expression.ColumnRef)) {
                SharedNode step = new SharedNode(this, node, expression.type().layout());
                steps.add(step);
                node = step;
            }
            nodes.put(expression, node);
        } else if (node instanceof SharedNode step) {
            step.share();
        }
        return node;
    }
}
