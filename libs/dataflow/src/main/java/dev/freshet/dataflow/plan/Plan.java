package dev.freshet.dataflow.plan;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query over multisets of rows. Columns are counted from 0. A view's plan has no parameter, {@link Seek}, {@link Sort}
 * or {@link Limit}.
 */
public sealed interface Plan extends Serializable {
    List<Type> types();

    List<Plan> inputs();

    /** The same operator over other inputs, which must have the columns of those that they replace. */
    Plan withInputs(List<Plan> inputs);

    /** A plan of no input. */
    sealed interface Leaf extends Plan {
        @Override
        default List<Plan> inputs() {
            return List.of();
        }

        @Override
        default Plan withInputs(List<Plan> inputs) {
            return this;
        }
    }

    /** A stored relation's rows: all of them, or exactly those that a seek describes. */
    record Get(long relation, List<Type> types, @Nullable Seek seek) implements Leaf {
        public Get {
            types = List.copyOf(types);
            if (seek != null) {
                checkColumns(seek.key(), types);
            }
        }

        public Get(long relation, List<Type> types) {
            this(relation, types, null);
        }
    }

    /** Rows of expressions that read no column. A query with no FROM reads one row of no columns. */
    record Constant(List<Type> types, List<List<Expression>> rows) implements Leaf {
        public Constant {
            types = List.copyOf(types);
            rows = rows.stream().<List<Expression>>map(List::copyOf).toList();
            for (List<Expression> row : rows) {
                if (row.size() != types.size()) {
                    throw new IllegalArgumentException("a row of " + row.size() + " values for " + types);
                }
            }
        }
    }

    /** A plan of one input. */
    sealed interface Unary extends Plan {
        Plan input();

        Plan withInput(Plan newInput);

        @Override
        default Plan withInputs(List<Plan> inputs) {
            return withInput(inputs.get(0));
        }

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }
    }

    /** The rows for which the condition is true. */
    record Filter(Plan input, Expression condition) implements Unary {
        @Override
        public List<Type> types() {
            return input.types();
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Filter(newInput, condition);
        }
    }

    /** A column for each expression, and no others. */
    record Project(Plan input, List<Expression> expressions) implements Unary {
        public Project {
            expressions = List.copyOf(expressions);
        }

        @Override
        public List<Type> types() {
            return expressions.stream().map(Expression::type).toList();
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Project(newInput, expressions);
        }
    }

    /**
     * Pairs rows whose keys are equal and for which the condition is true; {@link JoinKind} says what comes of that. With
     * no keys, every pair is tried. Keys at one position are of one family: integers, text and varchar, or else one kind
     * with any modifiers. A side may be kept in memory with all its columns, so it should have none to spare.
     *
     * @param rightKeys columns of {@code right}, counted within it
     * @param nullSafeKeys the positions, among the keys, at which NULL equals NULL
     * @param condition over the left row's columns and then the right row's
     */
    record Join(
            Plan left,
            Plan right,
            JoinKind kind,
            List<Integer> leftKeys,
            List<Integer> rightKeys,
            Set<Integer> nullSafeKeys,
            Expression condition)
            implements Plan {
        public Join {
            leftKeys = List.copyOf(leftKeys);
            rightKeys = List.copyOf(rightKeys);
            nullSafeKeys = Set.copyOf(nullSafeKeys);
            if (leftKeys.size() != rightKeys.size()) {
                throw new IllegalArgumentException("keys " + leftKeys + " cannot pair with " + rightKeys);
            }
        }

        /** An inner join on keys alone. */
        public Join(Plan left, Plan right, List<Integer> leftKeys, List<Integer> rightKeys) {
            this(left, right, JoinKind.INNER, leftKeys, rightKeys, Set.of(), Expression.TRUE);
        }

        /** A join whose keys are yet to be found in its condition. */
        public Join(Plan left, Plan right, JoinKind kind, Expression condition) {
            this(left, right, kind, List.of(), List.of(), Set.of(), condition);
        }

        @Override
        public List<Type> types() {
            return kind.showsRight() ? concat(left.types(), right.types()) : left.types();
        }

        @Override
        public List<Plan> inputs() {
            return List.of(left, right);
        }

        @Override
        public Plan withInputs(List<Plan> inputs) {
            return new Join(inputs.get(0), inputs.get(1), kind, leftKeys, rightKeys, nullSafeKeys, condition);
        }
    }

    /**
     * A lateral join: each left row beside the rows that {@code right} has for that row's arguments, which it reads as
     * {@link Expression.Captured}. It cannot be run; decorrelation turns it into joins.
     *
     * @param arguments over the left row
     * @param outer whether a left row that gets no rows is kept, beside NULLs
     */
    record Apply(Plan left, Plan right, List<Expression> arguments, boolean outer) implements Plan {
        public Apply {
            arguments = List.copyOf(arguments);
        }

        @Override
        public List<Type> types() {
            return concat(left.types(), right.types());
        }

        @Override
        public List<Plan> inputs() {
            return List.of(left, right);
        }

        @Override
        public Plan withInputs(List<Plan> inputs) {
            return new Apply(inputs.get(0), inputs.get(1), arguments, outer);
        }
    }

    /** All the rows of one input or more, which have the same types. */
    record Union(List<Plan> inputs) implements Plan {
        public Union {
            inputs = List.copyOf(inputs);
        }

        @Override
        public List<Type> types() {
            return inputs.get(0).types();
        }

        @Override
        public Plan withInputs(List<Plan> newInputs) {
            return new Union(newInputs);
        }
    }

    /** Each row, as many times as a bigint column says; not at all if that is NULL or less than one. */
    record Repeat(Plan input, int countColumn) implements Unary {
        @Override
        public List<Type> types() {
            return input.types();
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Repeat(newInput, countColumn);
        }
    }

    /** The body's rows. Within it, a {@link Ref} to {@code id} reads the value, which is computed once for all of them. */
    record Let(int id, Plan value, Plan body) implements Plan {
        @Override
        public List<Type> types() {
            return body.types();
        }

        @Override
        public List<Plan> inputs() {
            return List.of(value, body);
        }

        @Override
        public Plan withInputs(List<Plan> inputs) {
            return new Let(id, inputs.get(0), inputs.get(1));
        }
    }

    /** The rows that the nearest enclosing {@link Let} or {@link Recursive} with this id binds. */
    record Ref(int id, List<Type> types) implements Leaf {
        public Ref {
            types = List.copyOf(types);
        }
    }

    /**
     * The base's rows and then, round after round until there are none, the step's, in which a {@link Ref} to {@code id}
     * reads the round before. The step has no rows when that round has none.
     *
     * @param distinct whether a row equal to an earlier one is left out
     */
    record Recursive(int id, Plan base, Plan step, boolean distinct) implements Plan {
        @Override
        public List<Type> types() {
            return base.types();
        }

        @Override
        public List<Plan> inputs() {
            return List.of(base, step);
        }

        @Override
        public Plan withInputs(List<Plan> inputs) {
            return new Recursive(id, inputs.get(0), inputs.get(1), distinct);
        }
    }

    /**
     * Of each group in order, at most {@code count} rows after the first {@code offset}. Ties are broken by the exact order
     * of all columns. The output has no order.
     *
     * @param count {@link Long#MAX_VALUE} for no limit
     * @param withTies whether the rows that tie with the last one on {@code order} are kept too
     */
    record TopK(Plan input, List<Integer> groupColumns, List<SortKey> order, long offset, long count, boolean withTies)
            implements Unary {
        public TopK {
            groupColumns = List.copyOf(groupColumns);
            order = List.copyOf(order);
        }

        @Override
        public List<Type> types() {
            return input.types();
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new TopK(newInput, groupColumns, order, offset, count, withTies);
        }
    }

    /** Each row, and then a column for each call. Within a partition, ties are broken by the exact order of all columns. */
    record Window(Plan input, List<Integer> partitionColumns, List<SortKey> order, List<WindowCall> calls)
            implements Unary {
        public Window {
            partitionColumns = List.copyOf(partitionColumns);
            order = List.copyOf(order);
            calls = List.copyOf(calls);
        }

        @Override
        public List<Type> types() {
            List<Type> inputTypes = input.types();
            return concat(
                    inputTypes,
                    calls.stream().map(call -> call.resultType(inputTypes)).toList());
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Window(newInput, partitionColumns, order, calls);
        }
    }

    /**
     * Each row beside each row that table functions give for it. Several go side by side, the shorter ones padded with
     * NULLs.
     *
     * @param ordinality whether a last column numbers the functions' rows from 1, as a bigint
     */
    record Expand(Plan input, List<TableCall> calls, boolean ordinality) implements Unary {
        public Expand {
            calls = List.copyOf(calls);
        }

        @Override
        public List<Type> types() {
            List<Type> types = new ArrayList<>(input.types());
            calls.forEach(call -> types.addAll(Field.types(call.columns())));
            return concat(types, ordinality ? List.of(Type.BIGINT) : List.of());
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Expand(newInput, calls, ordinality);
        }
    }

    /**
     * For a view: the rows for which {@code clock comparison bound} is true at each time.
     *
     * @param clock reads {@link Expression.Now} and no column, in a way that {@code Clockwork} can follow
     * @param comparison one of {@code <}, {@code <=}, {@code >} and {@code >=}
     * @param bound over the row, of the clock's type
     */
    record Temporal(Plan input, Expression clock, String comparison, Expression bound) implements Unary {
        @Override
        public List<Type> types() {
            return input.types();
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Temporal(newInput, clock, comparison, bound);
        }
    }

    /**
     * A row for each group: its key, then its aggregates. With no group columns there is one row, even of no input; with
     * no aggregates this is DISTINCT. Of a key's live spellings, such as 1.0 and 1.00, the first in exact order shows.
     */
    record Reduce(Plan input, List<Integer> groupColumns, List<Aggregate> aggregates) implements Unary {
        public Reduce {
            groupColumns = List.copyOf(groupColumns);
            aggregates = List.copyOf(aggregates);
        }

        @Override
        public List<Type> types() {
            List<Type> inputTypes = input.types();
            List<Type> types = new ArrayList<>();
            groupColumns.forEach(column -> types.add(inputTypes.get(column)));
            aggregates.forEach(aggregate -> types.add(aggregate.resultType(inputTypes)));
            return List.copyOf(types);
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Reduce(newInput, groupColumns, aggregates);
        }
    }

    /**
     * The rows in order, with ties broken by the exact order of all columns. A {@link Filter}, {@link Project} or {@link
     * Limit} above keeps that order.
     */
    record Sort(Plan input, List<SortKey> keys) implements Unary {
        public Sort {
            keys = List.copyOf(keys);
        }

        @Override
        public List<Type> types() {
            return input.types();
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Sort(newInput, keys);
        }
    }

    /**
     * At most {@code count} rows, after the first {@code offset}. Each is an integer that reads no column; absent or
     * NULL, it does not apply. A {@link Sort} below, with at most projections between, keeps only the rows needed.
     */
    record Limit(
            Plan input,
            @Nullable Expression count,
            @Nullable Expression offset) implements Unary {
        @Override
        public List<Type> types() {
            return input.types();
        }

        @Override
        public Plan withInput(Plan newInput) {
            return new Limit(newInput, count, offset);
        }
    }

    private static List<Type> concat(List<Type> first, List<Type> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static void checkColumns(List<Integer> columns, List<Type> types) {
        columns.forEach(column -> Objects.checkIndex(column, types.size()));
    }
}
