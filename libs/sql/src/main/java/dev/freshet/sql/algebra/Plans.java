package dev.freshet.sql.algebra;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.plan.JoinKind;
import dev.freshet.dataflow.plan.Plan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds and rebuilds plans. */
public final class Plans {
    /** What a query with no FROM reads. */
    public static final Plan ONE_ROW = new Plan.Constant(List.of(), List.of(List.of()));

    private Plans() {}

    /** The same operator over other inputs, which must have the columns of those they replace. */
    public static Plan mapInputs(Plan plan, UnaryOperator<Plan> change) {
        return plan.withInputs(plan.inputs().stream().map(change).toList());
    }

    /** Applies {@code change} to every operator, inputs first. */
    public static Plan rewrite(Plan plan, UnaryOperator<Plan> change) {
        return change.apply(mapInputs(plan, input -> rewrite(input, change)));
    }

    /** The rows that pass all the conditions. */
    public static Plan filter(Plan input, List<Expression> conditions) {
        return conditions.isEmpty()
                ? input
                : new Plan.Filter(
                        input, Expressions.allOf(conditions.stream().distinct().toList()));
    }

    /** All the rows of any number of inputs, which have these types. */
    public static Plan union(List<Type> types, List<Plan> inputs) {
        return switch (inputs.size()) {
            case 0 -> new Plan.Constant(types, List.of());
            case 1 -> inputs.get(0);
            default -> new Plan.Union(inputs);
        };
    }

    /** A projection, unless it would change nothing. */
    public static Plan project(Plan input, List<Expression> expressions) {
        return expressions.equals(columns(input)) ? input : new Plan.Project(input, expressions);
    }

    public static Plan select(Plan input, List<Integer> columns) {
        return project(input, columns.stream().map(columns(input)::get).toList());
    }

    /** A reference to each of a plan's columns. */
    public static List<Expression> columns(Plan plan) {
        List<Type> types = plan.types();
        return IntStream.range(0, types.size())
                .<Expression>mapToObj(index -> new ColumnRef(index, types.get(index)))
                .toList();
    }

    public static boolean onlyPicksColumns(Plan.Project project) {
        return project.expressions().stream().allMatch(ColumnRef.class::isInstance);
    }

    public static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }

    public static Expression shift(Expression expression, int offset) {
        return Expressions.remapColumns(expression, index -> index + offset);
    }

    /** Whether the plan, or any operator under it, passes the test. It does not look into subqueries. */
    public static boolean anyMatch(Plan plan, Predicate<Plan> test) {
        return test.test(plan) || plan.inputs().stream().anyMatch(input -> anyMatch(input, test));
    }

    /** Every operator, with those of subqueries. */
    public static List<Plan> operators(Plan root) {
        List<Plan> all = new ArrayList<>(List.of(root));
        for (int index = 0; index < all.size(); index++) {
            Plan plan = all.get(index);
            all.addAll(plan.inputs());
            expressions(plan)
                    .forEach(expression -> Expressions.walk(expression, part -> {
                        if (part instanceof Expression.Subquery subquery) {
                            all.add(subquery.plan());
                        }
                    }));
        }
        return all;
    }

    /** Gives ids that no shared part or recursion of the plan has. */
    public static IntSupplier unusedIds(Plan root) {
        int highest = operators(root).stream()
                .mapToInt(plan ->
                        plan instanceof Plan.Let let ? let.id() : plan instanceof Plan.Recursive loop ? loop.id() : 0)
                .reduce(0, Math::max);
        return new AtomicInteger(highest)::incrementAndGet;
    }

    /** The operator's own expressions. */
    public static List<Expression> expressions(Plan plan) {
        List<Expression> all = new ArrayList<>();
        mapExpressions(plan, expression -> {
            all.add(expression);
            return expression;
        });
        return all;
    }

    /** Whether any part of the operator's own expressions is of a form. */
    public static boolean uses(Plan plan, Class<? extends Expression> form) {
        return expressions(plan).stream().anyMatch(expression -> Conditions.has(expression, form));
    }

    /** The same operator with other expressions. Seeks, which are chosen last, are left alone. */
    public static Plan mapExpressions(Plan plan, UnaryOperator<Expression> change) {
        if (plan instanceof Plan.Filter filter) {
            return new Plan.Filter(filter.input(), change.apply(filter.condition()));
        } else if (plan instanceof Plan.Project project) {
            return new Plan.Project(project.input(), map(project.expressions(), change));
        } else if (plan instanceof Plan.Join join) {
            return new Plan.Join(
                    join.left(),
                    join.right(),
                    join.kind(),
                    join.leftKeys(),
                    join.rightKeys(),
                    join.nullSafeKeys(),
                    change.apply(join.condition()));
        } else if (plan instanceof Plan.Apply apply) {
            return new Plan.Apply(apply.left(), apply.right(), map(apply.arguments(), change), apply.outer());
        } else if (plan instanceof Plan.Constant constant) {
            return new Plan.Constant(
                    constant.types(),
                    constant.rows().stream().map(row -> map(row, change)).toList());
        } else if (plan instanceof Plan.Expand expand) {
            return new Plan.Expand(
                    expand.input(),
                    expand.calls().stream()
                            .map(call -> call.mapArguments(change))
                            .toList(),
                    expand.ordinality());
        } else if (plan instanceof Plan.Temporal filter) {
            return new Plan.Temporal(filter.input(), filter.clock(), filter.comparison(), change.apply(filter.bound()));
        } else if (plan instanceof Plan.Limit limit) {
            return new Plan.Limit(
                    limit.input(),
                    limit.count() == null ? null : change.apply(limit.count()),
                    limit.offset() == null ? null : change.apply(limit.offset()));
        }
        return plan;
    }

    /** The same operator over an input whose columns have moved. It asks for the new place of every column that it reads. */
    public static Plan remap(Plan.Unary plan, Plan input, IntUnaryOperator newIndex) {
        UnaryOperator<List<Integer>> columns = old -> map(old, newIndex::applyAsInt);
        UnaryOperator<List<SortKey>> order = old -> map(old, key -> key.remap(newIndex));
        if (plan instanceof Plan.Reduce reduce) {
            return new Plan.Reduce(
                    input,
                    columns.apply(reduce.groupColumns()),
                    map(reduce.aggregates(), aggregate -> aggregate.remap(newIndex)));
        } else if (plan instanceof Plan.TopK top) {
            return new Plan.TopK(
                    input,
                    columns.apply(top.groupColumns()),
                    order.apply(top.order()),
                    top.offset(),
                    top.count(),
                    top.withTies());
        } else if (plan instanceof Plan.Window window) {
            return new Plan.Window(
                    input,
                    columns.apply(window.partitionColumns()),
                    order.apply(window.order()),
                    map(window.calls(), call -> call.remap(newIndex)));
        } else if (plan instanceof Plan.Sort sort) {
            return new Plan.Sort(input, order.apply(sort.keys()));
        } else if (plan instanceof Plan.Repeat repeat) {
            return new Plan.Repeat(input, newIndex.applyAsInt(repeat.countColumn()));
        }
        return mapExpressions(plan.withInput(input), expression -> Expressions.remapColumns(expression, newIndex));
    }

    /** The input's columns that an operator reads, in ascending order. */
    public static List<Integer> columnsRead(Plan.Unary plan) {
        BitSet read = new BitSet();
        remap(plan, plan.input(), column -> {
            read.set(column);
            return column;
        });
        return read.stream().boxed().toList();
    }

    /** The input's columns by which an operator keeps rows apart, if it works on groups. */
    public static Optional<List<Integer>> groupColumns(Plan plan) {
        if (plan instanceof Plan.Reduce reduce) {
            return Optional.of(reduce.groupColumns());
        } else if (plan instanceof Plan.TopK top) {
            return Optional.of(top.groupColumns());
        }
        return plan instanceof Plan.Window window ? Optional.of(window.partitionColumns()) : Optional.empty();
    }

    /** The input's column that an output column repeats, or -1. */
    public static int sourceColumn(Plan.Unary plan, int column) {
        if (plan instanceof Plan.Project project) {
            return project.expressions().get(column) instanceof ColumnRef source ? source.index() : -1;
        } else if (plan instanceof Plan.Reduce reduce) {
            return column < reduce.groupColumns().size() ? reduce.groupColumns().get(column) : -1;
        }
        return column < width(plan.input()) ? column : -1;
    }

    public static Plan join(Plan left, Plan right, JoinKind kind, List<Expression> conditions) {
        return new Plan.Join(
                left,
                right,
                kind,
                Expressions.allOf(conditions.stream().distinct().toList()));
    }

    /** The join's rows with its sides exchanged, for a kind that shows both; the columns stay where they were. */
    public static Plan swapped(Plan.Join join, JoinKind kind) {
        int left = width(join.left());
        int right = width(join.right());
        return select(
                new Plan.Join(join.right(), join.left(), kind, swapSides(join.condition(), left, right)),
                concat(range(right, right + left), range(0, right)));
    }

    /** A condition on two rows of these widths, for when the second comes first. */
    public static Expression swapSides(Expression condition, int left, int right) {
        return Expressions.remapColumns(condition, column -> column < left ? column + right : column - left);
    }

    /** The plan's columns, and then more. */
    public static Plan extend(Plan input, List<Expression> more) {
        return project(input, concat(columns(input), more));
    }

    /** All the columns but those from {@code from} up to {@code to}. */
    public static Plan without(Plan input, int from, int to) {
        return select(input, concat(range(0, from), range(to, width(input))));
    }

    public static Plan distinct(Plan input) {
        return new Plan.Reduce(input, range(0, width(input)), List.of());
    }

    public static int width(Plan plan) {
        return plan.types().size();
    }

    public static Expression column(Plan plan, int index) {
        return new ColumnRef(index, plan.types().get(index));
    }

    public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    public static <T> List<T> map(List<T> items, UnaryOperator<T> change) {
        return items.stream().map(change).toList();
    }
}
