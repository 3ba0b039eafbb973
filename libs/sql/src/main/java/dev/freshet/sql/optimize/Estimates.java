package dev.freshet.sql.optimize;

import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Plans;
import dev.freshet.sql.bind.BoundQuery;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.decorrelate.Facts;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Rough sizes, from no more than the relations' row counts and keys. Sizes choose plans and never change answers. */
final class Estimates implements Facts {
    private static final double UNKNOWN_ROWS = 1_000;
    private static final double EQUALITY_SHARE = 0.05;
    private static final double OTHER_SHARE = 0.33;
    private static final double GROUPS_PER_ROW = 0.1;

    private static final double SEMI_JOIN_SHARE = 0.5;
    private static final double ROWS_PER_EXPANSION = 10;

    /** By how much one estimate must exceed another for the difference to mean anything. */
    static final double SLACK = 2;

    private final BoundQuery query;
    private final boolean maintained;
    private final Map<Integer, Plan> sharedParts = new HashMap<>();
    private final IdentityHashMap<Plan, Double> known = new IdentityHashMap<>();

    /** @param maintained whether the plan is a view's, which outlives today's sizes */
    Estimates(BoundQuery query, boolean maintained) {
        this.query = query;
        this.maintained = maintained;
    }

    @Override
    public Optional<List<Integer>> uniqueKey(Plan.Get relation) {
        Table table = query.table(relation);
        return table.keyIsPrimary() && !table.key().isEmpty() ? Optional.of(table.key()) : Optional.empty();
    }

    @Override
    public boolean asksForLittle(Plan rows, Plan subquery) {
        return !maintained
                && Plans.anyMatch(
                        subquery,
                        plan -> plan instanceof Plan.Get
                                && rows(rows) * SLACK < rows(plan) * GROUPS_PER_ROW * EQUALITY_SHARE);
    }

    /** Lets references be sized by what they refer to. */
    void learnSharedParts(Plan plan) {
        if (plan instanceof Plan.Let let) {
            sharedParts.put(let.id(), let.value());
        }
        plan.inputs().forEach(this::learnSharedParts);
    }

    double rows(Plan plan) {
        Double rows = known.get(plan);
        if (rows == null) {
            rows = Math.max(1, estimate(plan));
            known.put(plan, rows);
        }
        return rows;
    }

    private double estimate(Plan plan) {
        if (plan instanceof Plan.Get get) {
            long rows = query.table(get).estimatedRows();
            return rows > 0 ? (double) rows : UNKNOWN_ROWS;
        } else if (plan instanceof Plan.Constant constant) {
            return constant.rows().size();
        } else if (plan instanceof Plan.Ref reference) {
            Plan value = sharedParts.get(reference.id());
            return value == null ? UNKNOWN_ROWS : rows(value);
        } else if (plan instanceof Plan.Let let) {
            return rows(let.body());
        } else if (plan instanceof Plan.Join join) {
            return joinRows(join);
        } else if (plan instanceof Plan.Unary unary) {
            return unaryRows(unary, rows(unary.input()));
        }
        return plan.inputs().stream().mapToDouble(this::rows).sum();
    }

    private double unaryRows(Plan.Unary plan, double input) {
        double groups = Plans.groupColumns(plan).orElse(List.of()).isEmpty() ? 1 : input * GROUPS_PER_ROW;
        if (plan instanceof Plan.Reduce) {
            return groups;
        } else if (plan instanceof Plan.TopK top) {
            return Math.min(input, groups * (double) top.count());
        } else if (plan instanceof Plan.Filter filter) {
            return input * shareOfAll(filter.condition(), filter.input());
        }
        return plan instanceof Plan.Expand ? input * ROWS_PER_EXPANSION : input;
    }

    private double joinRows(Plan.Join join) {
        double left = rows(join.left());
        double right = rows(join.right());
        double pairs = left * right * shareOfAll(join.condition(), join);
        return switch (join.kind()) {
            case INNER -> pairs;
            case LEFT -> Math.max(left, pairs);
            case FULL -> Math.max(left + right, pairs);
            case SEMI -> Math.min(left * SEMI_JOIN_SHARE, pairs);
            case ANTI -> left * SEMI_JOIN_SHARE;
        };
    }

    private double shareOfAll(Expression conditions, Plan rows) {
        return Expressions.conjuncts(conditions).stream()
                .mapToDouble(condition -> share(condition, column -> keyValues(rows, column)))
                .reduce(1, (one, other) -> one * other);
    }

    /** The share of rows that pass a condition, given {@link #keyValues} for each column. */
    static double share(Expression condition, IntToDoubleFunction keyValues) {
        Comparison equality = Comparison.match(condition).orElse(null);
        if (equality == null) {
            return OTHER_SHARE;
        }
        double values = IntStream.of(equality.leftColumn(), equality.rightColumn())
                .filter(column -> column >= 0)
                .mapToDouble(keyValues)
                .max()
                .orElse(0);
        return values > 0 ? 1 / values : EQUALITY_SHARE;
    }

    /** How many values a column had before any filter, if it is part of a key; else 0. */
    double keyValues(Plan plan, int column) {
        if (plan instanceof Plan.Get get) {
            List<Integer> key = query.table(get).key();
            return key.contains(column) ? Math.pow(rows(get), 1.0 / key.size()) : 0;
        }
        if (plan instanceof Plan.Reduce reduce) {
            int keyColumns = reduce.groupColumns().size();
            return column < keyColumns ? Math.pow(rows(reduce), 1.0 / keyColumns) : 0;
        }
        if (plan instanceof Plan.Let let) {
            return keyValues(let.body(), column);
        }
        if (plan instanceof Plan.Ref reference) {
            Plan value = sharedParts.get(reference.id());
            return value == null ? 0 : keyValues(value, column);
        }
        if (plan instanceof Plan.Join join) {
            int width = join.left().types().size();
            return column < width ? keyValues(join.left(), column) : keyValues(join.right(), column - width);
        }
        int source = plan instanceof Plan.Unary unary ? Plans.sourceColumn(unary, column) : -1;
        return source < 0 ? 0 : keyValues(plan.inputs().get(0), source);
    }
}
