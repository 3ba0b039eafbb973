package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.dataflow.function.Kernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** AND or OR, in three-valued logic. Each operand sees only the rows that those before it left undecided. */
final class JunctionNode implements Node {
    private final List<Term> terms;
    /** The value of one operand that settles the result. */
    private final long decisive;

    /** An operand that is told which of the junction's rows its scope selects. */
    private interface Term {
        Column evaluate(Scope selection, int[] rows);
    }

    private JunctionNode(List<Term> terms, long decisive) {
        this.terms = terms;
        this.decisive = decisive;
    }

    static Node and(List<Node> operands) {
        return new JunctionNode(operands.stream().map(JunctionNode::term).toList(), 0);
    }

    static Node or(List<Node> operands) {
        return new JunctionNode(operands.stream().map(JunctionNode::term).toList(), 1);
    }

    /** {@code operand = candidate OR ...}, evaluating the operand once. */
    static Node anyEqual(Kernel equal, Node operand, List<Node> candidates) {
        return scope -> {
            Column values = operand.evaluate(scope);
            List<Term> equalities = new ArrayList<>(candidates.size());
            for (Node candidate : candidates) {
                equalities.add((selection, rows) -> {
                    int count = selection.rowCount();
                    Column left = values.size() == 1 || values.size() == count ? values : values.gather(rows, count);
                    return equal.apply(new Column[] {left, candidate.evaluate(selection)}, count, selection.failures());
                });
            }
            return new JunctionNode(equalities, 1).evaluate(scope);
        };
    }

    private static Term term(Node operand) {
        return (selection, rows) -> operand.evaluate(selection);
    }

    @Override
    public Column evaluate(Scope scope) {
        int count = scope.rowCount();
        int[] undecided = Scope.allRows(count);
        boolean[] sawNull = new boolean[count];
        Failures deferred = new Failures(count);
        for (int index = 0; index < terms.size() && count > 0; index++) {
            count = narrow(terms.get(index), scope.select(undecided, count), undecided, sawNull, deferred);
        }
        long[] values = new long[scope.rowCount()];
        Arrays.fill(values, decisive);
        boolean[] nulls = null;
        for (int index = 0; index < count; index++) {
            int row = undecided[index];
            values[row] = 1 - decisive;
            RowError error = deferred.at(row);
            if (error != null) {
                scope.failures().add(row, error);
            }
            if (sawNull[row]) {
                nulls = nulls == null ? new boolean[values.length] : nulls;
                nulls[row] = true;
            }
        }
        return new LongColumn(values, nulls, values.length);
    }

    /** Keeps in {@code undecided} the rows that the operand does not settle; returns how many. */
    private int narrow(Term operand, Scope scope, int[] undecided, boolean[] sawNull, Failures deferred) {
        LongColumn verdicts = (LongColumn) operand.evaluate(scope, undecided);
        int mask = Kernel.rowMask(verdicts);
        int kept = 0;
        for (int index = 0; index < scope.rowCount(); index++) {
            int row = undecided[index];
            RowError error = scope.failures().at(index);
            if (error != null) {
                deferred.add(row, error);
            }
            boolean unknown = error != null || verdicts.isNull(index & mask);
            sawNull[row] |= unknown;
            undecided[kept] = row;
            kept += unknown || verdicts.get(index & mask) != decisive ? 1 : 0;
        }
        return kept;
    }
}
