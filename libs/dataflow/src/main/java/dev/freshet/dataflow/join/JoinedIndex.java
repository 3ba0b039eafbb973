package dev.freshet.dataflow.join;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Chain;
import dev.freshet.dataflow.operator.Mapping;
import dev.freshet.dataflow.operator.Pipeline;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Step;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.trace.Lookup;
import dev.freshet.dataflow.trace.Quota;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the rows of an inner join without keeping them: first those of one input, by the keys that come from it, and
 * then their partners in the other. Any keys that come from elsewhere are checked at the end.
 */
final class JoinedIndex implements SharedIndex {
    /**
     * Where a lookup starts.
     *
     * @param positions those of the sought keys by which {@code first} finds its rows
     */
    private record Route(boolean fromLeft, List<Integer> positions, SharedIndex first, SharedIndex second) {}

    private final Route route;
    private final Keys firstKeys;
    private final Pipeline onPairs;
    /** Where a pair has the columns that {@link #onPairs} needs, and then the tag. */
    private final List<Integer> needed;

    private final List<Integer> keys;
    private final RowOrder keyOrder;

    private JoinedIndex(Chain chain, Plan.Join join, List<Integer> keys, Route route, Wiring wiring) {
        List<Plan> stages = new ArrayList<>(chain.stages());
        stages.add(0, new Plan.Filter(join, join.condition()));
        this.route = route;
        this.firstKeys = new Keys(join, route.fromLeft(), Expression.TRUE);
        this.onPairs = new Pipeline(new Chain(join, stages), wiring::bind, true);
        // The first input's rows bring their tag along, as their last column.
        int tag = (route.fromLeft() ? join.left() : join).types().size();
        this.needed = Stream.concat(
                        onPairs.sourceColumns().stream().map(column -> column < tag ? column : column + 1),
                        Stream.of(tag))
                .toList();
        this.keys = keys;
        Plan top = chain.stages().isEmpty() ? join : stages.get(stages.size() - 1);
        this.keyOrder = Lookup.probeOrder(RowOrder.of(top.types(), keys), keys.size());
    }

    /** Starts from the input that has more of the keys, if every lookup from there has an arrangement. */
    static Optional<SharedIndex> of(Chain chain, Plan.Join join, List<Integer> keys, Wiring wiring) {
        if (join.kind() != JoinKind.INNER) {
            return Optional.empty();
        }
        List<Integer> sourceKeys = keys.stream().map(chain::sourceColumn).toList();
        return Stream.of(false, true)
                .flatMap(fromLeft -> route(join, fromLeft, sourceKeys, wiring).stream())
                .max(Comparator.comparingInt(route -> route.positions().size()))
                .map(route -> new JoinedIndex(chain, join, keys, route, wiring));
    }

    private static Optional<Route> route(Plan.Join join, boolean fromLeft, List<Integer> keys, Wiring wiring) {
        Plan first = fromLeft ? join.left() : join.right();
        Plan second = fromLeft ? join.right() : join.left();
        int offset = fromLeft ? 0 : second.types().size();
        int end = offset + first.types().size();
        List<Integer> positions = IntStream.range(0, keys.size())
                .filter(position -> keys.get(position) >= offset && keys.get(position) < end)
                .boxed()
                .toList();
        if (positions.isEmpty()) {
            return Optional.empty();
        }
        return SharedIndex.of(
                        first,
                        positions.stream()
                                .map(position -> keys.get(position) - offset)
                                .toList(),
                        wiring)
                .flatMap(start -> SharedIndex.of(second, fromLeft ? join.rightKeys() : join.leftKeys(), wiring)
                        .map(partners -> new Route(fromLeft, positions, start, partners)));
    }

    /** Only views use it, and they set no quota. */
    @Override
    public KeyedRows rows(Version version, Step step) {
        KeyedRows first = route.first().rows(version, step);
        KeyedRows second = route.second().rows(version, step);
        return (probes, quota) -> {
            Rows pairs = Batches.flatMap(first.find(probes.project(route.positions()), Quota.NONE), found -> {
                Batch rows = firstKeys.matchable(found);
                return new Pairs(rows, second.find(firstKeys.probes(rows), Quota.NONE), route.fromLeft());
            });
            return Mapping.over(pairs, (batch, unused) -> finish(batch, probes), step);
        };
    }

    @Override
    public List<StoredIndex> lookups() {
        return Stream.concat(route.first().lookups().stream(), route.second().lookups().stream())
                .toList();
    }

    private Batch finish(Batch pairs, Batch probes) {
        Batch rows = onPairs.applyToNeeded(pairs.project(needed), counted -> {});
        if (rows.isEmpty() || route.positions().size() == keys.size()) {
            return rows;
        }
        Batch foundKeys = rows.project(keys);
        long[] tags = Batches.tags(rows);
        boolean[] equal = new boolean[rows.size()];
        for (int row = 0; row < equal.length; row++) {
            equal[row] = keyOrder.compareKeys(keys.size(), foundKeys, row, probes, (int) tags[row]) == 0;
        }
        return Batches.select(rows, equal, true);
    }
}
