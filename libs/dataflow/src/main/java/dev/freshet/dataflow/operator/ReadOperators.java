package dev.freshet.dataflow.operator;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.Chunk;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.Seek;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds the operators that only a read has: scans that skip, seeks, sorts and limits. */
final class ReadOperators {
    private final Builder builder;

    ReadOperators(Builder builder) {
        if (builder.maintained()) {
            throw new IllegalArgumentException("a view's plan cannot have a seek, a sort or a limit");
        }
        this.builder = builder;
    }

    /** A relation's rows, less any chunks in which a chain over it would find none. */
    Operator get(Plan.Get get, Chain chain) {
        Predicate<Chunk> chunks = ChunkFilter.of(chain, builder::bind);
        Seek seek = get.seek();
        if (seek == null) {
            return new Scan(get.relation(), chunks);
        }
        List<KeyRange> ranges = ranges(get);
        List<List<Integer>> serving = arrangementsServing(get);
        if (!serving.isEmpty()) {
            return new RangeScan(get.relation(), serving.get(0), ranges, false, chunks);
        }
        // The index that the plan counted on is gone, or not built yet.
        RowOrder order = RowOrder.of(get.types(), seek.key());
        return new Mapping(new Scan(get.relation(), chunks), (batch, step) -> KeyRange.filter(ranges, batch, order));
    }

    Operator sort(Plan.Sort sort, long wantedRows) {
        RowOrder order = RowOrder.ofSortKeys(sort.types(), sort.keys());
        Chain chain = Chain.of(sort.input());
        if (chain.source() instanceof Plan.Get get) {
            List<KeyRange> ranges = ranges(get);
            ScanOrder best = bestScanOrder(get, fixedColumns(get.seek(), ranges), chain, sort.keys())
                    .orElse(null);
            if (best != null) {
                Predicate<Chunk> chunks = ChunkFilter.of(chain, builder::bind);
                Operator scan = builder.input(
                        get,
                        source -> new RangeScan(get.relation(), best.arrangement(), ranges, best.backward(), chunks));
                return new Sort(builder.over(scan, chain), order, best.servedKeys(), wantedRows);
            }
        }
        return new Sort(builder.compile(sort.input(), Builder.ALL_ROWS), order, 0, wantedRows);
    }

    /** The input of an aggregation, of which a lone {@code min} or {@code max} needs little. */
    Operator aggregated(Plan.Reduce reduce) {
        Aggregate only = reduce.groupColumns().isEmpty() && reduce.aggregates().size() == 1
                ? reduce.aggregates().get(0)
                : null;
        return only != null
                        && only.filter() == Aggregate.NO_FILTER
                        && (only.function() == AggregateFunction.MAX || only.function() == AggregateFunction.MIN)
                ? peak(reduce.input(), only.column(), only.function() == AggregateFunction.MAX)
                : builder.compile(reduce.input());
    }

    private Operator peak(Plan plan, int column, boolean greatest) {
        if (plan instanceof Plan.Union) {
            return builder.input(
                    plan,
                    union -> new Union(plan.inputs().stream()
                            .map(input -> new ReadOperators(union).peak(input, column, greatest))
                            .toList()));
        }
        Chain chain = Chain.of(plan);
        int stored = chain.sourceColumn(column);
        if (!(chain.source() instanceof Plan.Get get)
                || get.seek() != null
                || stored == Chain.COMPUTED
                || chain.mayFail()
                || !keepsAlmostAll(chain)) {
            return builder.compile(plan);
        }
        List<List<Integer>> keys = builder.arrangements(get.relation());
        return keys.stream()
                .min(Comparator.comparing(key -> key.indexOf(stored) != 0))
                .map(key -> builder.input(plan, source -> {
                    source.note("furthest chunks");
                    return new PeakScan(get, key, stored, greatest, new Pipeline(chain, builder::bind, false));
                }))
                .orElseGet(() -> builder.compile(plan));
    }

    /** Any other filter is better served by the chunks that it rules out. */
    private static boolean keepsAlmostAll(Chain chain) {
        return chain.stages().stream()
                .allMatch(stage -> !(stage instanceof Plan.Filter filter)
                        || (filter.condition() instanceof Expression.Not not
                                && not.operand() instanceof Expression.IsNull));
    }

    Operator limit(Plan.Limit limit) {
        long count = rowCount(limit.count(), "LIMIT", Builder.ALL_ROWS);
        long offset = rowCount(limit.offset(), "OFFSET", 0);
        long wantedRows = count > Builder.ALL_ROWS - offset ? Builder.ALL_ROWS : offset + count;
        return new Limit(builder.compile(limit.input(), wantedRows), offset, count);
    }

    private List<KeyRange> ranges(Plan.Get get) {
        return get.seek() == null ? List.of(KeyRange.ALL) : KeyRange.of(get.seek(), this::evaluate);
    }

    private List<List<Integer>> arrangementsServing(Plan.Get get) {
        List<Integer> bound = get.seek() == null ? List.of() : get.seek().boundColumns();
        return builder.arrangements(get.relation()).stream()
                .filter(key -> key.size() >= bound.size()
                        && key.subList(0, bound.size()).equals(bound))
                .toList();
    }

    /** How many of the key's first columns have one value in all the ranges. */
    private static int fixedColumns(@Nullable Seek seek, List<KeyRange> ranges) {
        return seek == null || ranges.size() > 1 ? 0 : seek.equal().size() + (seek.partitions() == null ? 0 : 1);
    }

    private Optional<ScanOrder> bestScanOrder(Plan.Get get, int fixedColumns, Chain chain, List<SortKey> keys) {
        return arrangementsServing(get).stream()
                .map(arrangement -> ScanOrder.of(arrangement, fixedColumns, chain, keys))
                .max(Comparator.comparingInt(ScanOrder::servedKeys));
    }

    private long rowCount(@Nullable Expression expression, String clause, long otherwise) {
        LongColumn value = expression == null ? null : (LongColumn) evaluate(expression);
        if (value == null || value.isNull(0)) {
            return otherwise;
        }
        if (value.get(0) < 0) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, clause + " must not be negative");
        }
        return value.get(0);
    }

    private Column evaluate(Expression constant) {
        return Constants.evaluate(builder.bind(constant));
    }
}
