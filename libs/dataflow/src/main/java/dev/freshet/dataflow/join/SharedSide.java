package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Pipeline;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Scan;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Lookup;
import dev.freshet.dataflow.trace.Trace;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A side that is a stored relation, perhaps filtered and projected, and already arranged by the join's keys. It keeps no
 * state: it looks rows up in the relation's own trace, and filters and projects what it finds.
 */
final class SharedSide extends JoinSide {
    private final long relation;
    private final List<Integer> arrangement;
    /** Which of the join's keys each of the arrangement's first columns is. */
    private final List<Integer> keyPositions;

    private final RowOrder probeOrder;
    private final Pipeline onScanned;
    private final Pipeline onFound;
    private final int[] columns;
    private final boolean mayFail;

    /** @param chain over a {@link Plan.Get}, one of whose arrangements starts with the keys in some order */
    SharedSide(
            Chain chain,
            List<Type> types,
            List<Integer> keys,
            List<Integer> arrangement,
            UnaryOperator<Expression> bind) {
        this(chain, types, keys, arrangement, new Pipeline(chain, bind, false), new Pipeline(chain, bind, true));
    }

    private SharedSide(
            Chain chain,
            List<Type> types,
            List<Integer> keys,
            List<Integer> arrangement,
            Pipeline onScanned,
            Pipeline onFound) {
        super(new Mapping(new Scan(((Plan.Get) chain.source()).relation()), onScanned::apply), types, keys);
        List<Integer> sourceKeys = keys.stream().map(chain::sourceColumn).toList();
        this.relation = ((Plan.Get) chain.source()).relation();
        this.arrangement = arrangement;
        this.keyPositions =
                arrangement.stream().limit(keys.size()).map(sourceKeys::indexOf).toList();
        this.probeOrder = Lookup.probeOrder(RowOrder.of(chain.source().types(), arrangement), keys.size());
        this.onScanned = onScanned;
        this.onFound = onFound;
        this.columns =
                onFound.sourceColumns().stream().mapToInt(Integer::intValue).toArray();
        this.mayFail = chain.mayFail();
    }

    @Override
    void absorb(Run changes) {
        // The relation's owner keeps its trace current.
    }

    @Override
    KeyedRows before(Step step) {
        return keys -> find(step.relations().before(relation, arrangement), keys, step);
    }

    @Override
    KeyedRows after(Step step) {
        return keys -> find(step.relations().after(relation, arrangement), keys, step);
    }

    @Override
    KeyedRows arrange(Step step) {
        if (mayFail && step.mode() == Step.Mode.START) {
            // A failing row's later retraction will retract its error, so the error must be counted now.
            step.drain(input.open(step), batch -> {});
        }
        return after(step);
    }

    @Override
    Rows stream(Step step) {
        Rows rows = Scan.counted(step.relations().after(relation, arrangement).scan(), step);
        return Mapping.over(rows, onScanned::apply, step);
    }

    private Rows find(Trace trace, Batch keys, Step step) {
        Lookup lookup = new Lookup(trace, probeOrder, keys.project(keyPositions), columns);
        // A view counted each row's error when that row came in as a change.
        Consumer<Batch> errors = step.mode() == Step.Mode.READ ? step::fail : counted -> {};
        return Mapping.over(
                KeyedRows.tagged(lookup, step), (found, unused) -> onFound.applyToNeeded(found, errors), step);
    }
}
