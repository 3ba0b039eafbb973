package dev.freshet.dataflow.operator;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.aggregate.Grouping;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.Seek;
import dev.freshet.dataflow.trace.Spine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A plan's operators, wired up to use the arrangements that its relations already have. */
public final class Circuit {
    private static final long ALL_ROWS = Long.MAX_VALUE;

    private final Map<Long, List<List<Integer>>> arrangedKeys;
    private final List<Expression.Literal> parameters;
    private final boolean maintained;
    private final Map<Long, Set<List<Integer>>> sharedArrangements = new HashMap<>();
    private final List<Spine> spines = new ArrayList<>();
    private final Operator root;

    private Circuit(
            Plan plan,
            Map<Long, List<List<Integer>>> arrangedKeys,
            List<Expression.Literal> parameters,
            boolean maintained) {
        this.arrangedKeys = arrangedKeys;
        this.parameters = parameters;
        this.maintained = maintained;
        this.root = compile(plan, ALL_ROWS);
    }

    /** For a view: one {@link Step.Mode#START} step, and then any number of changes. */
    public static Circuit maintained(Plan plan, Map<Long, List<List<Integer>>> arrangedKeys) {
        return new Circuit(plan, arrangedKeys, List.of(), true);
    }

    /** For one {@link Step.Mode#READ} step. */
    public static Circuit oneShot(
            Plan plan, Map<Long, List<List<Integer>>> arrangedKeys, List<Expression.Literal> parameters) {
        return new Circuit(plan, arrangedKeys, parameters, false);
    }

    /** The relations that a plan reads, each once, ascending. */
    public static Set<Long> relations(Plan plan) {
        Set<Long> relations = new TreeSet<>();
        if (plan instanceof Plan.Get get) {
            relations.add(get.relation());
        }
        plan.inputs().forEach(input -> relations.addAll(relations(input)));
        return relations;
    }

    public Rows open(Step step) {
        return root.open(step);
    }

    /** By relation, the keys of the arrangements that its joins probe. */
    public Map<Long, Set<List<Integer>>> sharedArrangements() {
        Map<Long, Set<List<Integer>>> copy = new HashMap<>();
        sharedArrangements.forEach((relation, keys) -> copy.put(relation, Set.copyOf(keys)));
        return Map.copyOf(copy);
    }

    /** All the state that its operators keep. */
    public List<Spine> spines() {
        return List.copyOf(spines);
    }

    /** @param wantedRows how many of the first rows the consumer will take at most */
    private Operator compile(Plan plan, long wantedRows) {
        if (plan instanceof Plan.Get get) {
            return get(get);
        } else if (plan instanceof Plan.Constant constant) {
            return new Values(
                    constant.types(),
                    constant.rows().stream()
                            .map(row -> row.stream().map(this::bind).toList())
                            .toList());
        } else if (plan instanceof Plan.Join join) {
            return new Join(side(join.left(), join.leftKeys()), side(join.right(), join.rightKeys()));
        } else if (plan instanceof Plan.Reduce reduce) {
            return reduce(reduce);
        } else if (plan instanceof Plan.Sort sort) {
            return sort(sort, wantedRows);
        } else if (plan instanceof Plan.Limit limit) {
            return limit(limit);
        }
        Chain chain = Chain.of(plan);
        return over(compile(chain.source(), chain.filters() ? ALL_ROWS : wantedRows), chain);
    }

    private Operator over(Operator source, Chain chain) {
        return chain.stages().isEmpty() ? source : new Mapping(source, new Pipeline(chain, this::bind, false)::apply);
    }

    private Operator get(Plan.Get get) {
        Seek seek = get.seek();
        if (seek == null) {
            return new Scan(get.relation());
        }
        refuseInView("a seek");
        KeyRange range = range(get);
        List<List<Integer>> serving = arrangementsServing(get);
        if (!serving.isEmpty()) {
            return new RangeScan(get.relation(), serving.get(0), range, false);
        }
        // The index that the plan counted on is gone, or not built yet.
        RowOrder order = RowOrder.of(get.types(), seek.key());
        return new Mapping(new Scan(get.relation()), (batch, step) -> range.filter(batch, order));
    }

    private KeyRange range(Plan.Get get) {
        return get.seek() == null ? KeyRange.ALL : KeyRange.of(get.seek(), this::evaluate);
    }

    private List<List<Integer>> arrangementsServing(Plan.Get get) {
        List<Integer> bound = get.seek() == null ? List.of() : get.seek().boundColumns();
        return arrangedKeys.getOrDefault(get.relation(), List.of()).stream()
                .filter(key -> key.size() >= bound.size()
                        && key.subList(0, bound.size()).equals(bound))
                .toList();
    }

    private JoinSide side(Plan plan, List<Integer> keys) {
        Chain chain = Chain.of(plan);
        // With no keys every probe would read the whole relation, however few rows pass its filters.
        if (chain.source() instanceof Plan.Get get && get.seek() == null && !keys.isEmpty()) {
            Set<Integer> sourceKeys =
                    new HashSet<>(keys.stream().map(chain::sourceColumn).toList());
            for (List<Integer> key : arrangementsServing(get)) {
                if (sourceKeys.size() == keys.size()
                        && key.size() >= keys.size()
                        && key.subList(0, keys.size()).containsAll(sourceKeys)) {
                    sharedArrangements
                            .computeIfAbsent(get.relation(), relation -> new HashSet<>())
                            .add(key);
                    return new SharedSide(chain, plan.types(), keys, key, this::bind);
                }
            }
        }
        PrivateSide side = new PrivateSide(compile(plan, ALL_ROWS), plan.types(), keys);
        spines.add(side.spine());
        return side;
    }

    private Operator reduce(Plan.Reduce reduce) {
        Grouping grouping = new Grouping(reduce);
        GroupStates kept = maintained ? new GroupStates(grouping) : null;
        if (kept != null) {
            spines.addAll(kept.spines());
        }
        return new Reduce(compile(reduce.input(), ALL_ROWS), grouping, kept);
    }

    private Operator sort(Plan.Sort sort, long wantedRows) {
        refuseInView("a sort");
        RowOrder order = RowOrder.ofSortKeys(sort.types(), sort.keys());
        Chain chain = Chain.of(sort.input());
        if (chain.source() instanceof Plan.Get get) {
            ScanOrder best = bestScanOrder(get, chain, sort.keys()).orElse(null);
            if (best != null) {
                Operator scan = new RangeScan(get.relation(), best.arrangement(), range(get), best.backward());
                return new Sort(over(scan, chain), order, best.servedKeys(), wantedRows);
            }
        }
        return new Sort(compile(sort.input(), ALL_ROWS), order, 0, wantedRows);
    }

    private Optional<ScanOrder> bestScanOrder(Plan.Get get, Chain chain, List<SortKey> keys) {
        int fixedColumns = get.seek() == null ? 0 : get.seek().equal().size();
        return arrangementsServing(get).stream()
                .map(arrangement -> ScanOrder.of(arrangement, fixedColumns, chain, keys))
                .max(Comparator.comparingInt(ScanOrder::servedKeys));
    }

    private Operator limit(Plan.Limit limit) {
        refuseInView("a limit");
        long count = rowCount(limit.count(), "LIMIT", ALL_ROWS);
        long offset = rowCount(limit.offset(), "OFFSET", 0);
        long wantedRows = count > ALL_ROWS - offset ? ALL_ROWS : offset + count;
        return new Limit(compile(limit.input(), wantedRows), offset, count);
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
        return Constants.evaluate(bind(constant));
    }

    private Expression bind(Expression expression) {
        return Expressions.bind(expression, parameters);
    }

    private void refuseInView(String what) {
        if (maintained) {
            throw new IllegalArgumentException("a view's plan cannot have " + what);
        }
    }
}
