package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Operator;
import dev.freshet.dataflow.operator.Pipeline;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Scan;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Looks rows up in a stored relation's own trace, and filters and projects what it finds. */
final class StoredIndex implements SharedIndex {
    private final Chain chain;
    private final Plan.Get get;
    private final List<Integer> arrangement;
    private final Finder finder;
    private final Pipeline onFound;
    private final int[] columns;

    private StoredIndex(Chain chain, Plan.Get get, List<Integer> arrangement, Finder finder, Wiring wiring) {
        this.chain = chain;
        this.get = get;
        this.arrangement = arrangement;
        this.finder = finder;
        this.onFound = new Pipeline(chain, wiring::bind, true);
        this.columns =
                onFound.sourceColumns().stream().mapToInt(Integer::intValue).toArray();
    }

    /** The index, if the chain is over a relation with an arrangement that starts with the sought columns in some order. */
    static Optional<StoredIndex> of(Chain chain, List<Integer> sought, @Nullable Band band, Wiring wiring) {
        List<Integer> sourceKeys = sought.stream().map(chain::sourceColumn).toList();
        // With nothing to seek, every probe would read the whole relation, however few rows pass its filters.
        if (!(chain.source() instanceof Plan.Get get) || get.seek() != null || sought.isEmpty()) {
            return Optional.empty();
        }
        for (List<Integer> key : wiring.arrangements(get.relation())) {
            List<Integer> positions = key.stream()
                    .limit(sought.size())
                    .map(sourceKeys::indexOf)
                    .distinct()
                    .toList();
            if (positions.size() == sought.size() && !positions.contains(-1)) {
                RowOrder order = RowOrder.of(get.types(), key);
                Finder finder = band == null ? new KeyFinder(order, positions) : new BandFinder(band, order);
                return Optional.of(new StoredIndex(chain, get, key, finder, wiring));
            }
        }
        return Optional.empty();
    }

    Plan.Get get() {
        return get;
    }

    List<Integer> arrangement() {
        return arrangement;
    }

    /** Says that the plan is looked up here, and gives its changes. A first step has them in this index's order. */
    Operator share(Plan plan, Wiring wiring) {
        wiring.share(plan, get.relation(), arrangement);
        Operator changes = new Scan(get.relation());
        Operator source = new Operator() {
            @Override
            public Rows open(Step step) {
                return step.mode() == Step.Mode.CHANGE
                        ? changes.open(step)
                        : Scan.counted(
                                get.relation(),
                                step.relations()
                                        .after(get.relation(), arrangement)
                                        .scan(),
                                step);
            }

            @Override
            public long estimatedRows(Step step) {
                return changes.estimatedRows(step);
            }
        };
        return new Mapping(source, new Pipeline(chain, wiring::bind, false)::apply);
    }

    @Override
    public KeyedRows rows(Version version, Step step) {
        Consumer<Batch> errors = step.mode() == Step.Mode.READ ? step::fail : counted -> {};
        return (probes, quota) -> Mapping.over(
                finder.find(version.of(get.relation(), arrangement), columns, probes, quota, step),
                (found, unused) -> onFound.applyToNeeded(found, errors),
                step);
    }

    @Override
    public List<StoredIndex> lookups() {
        return List.of(this);
    }
}
