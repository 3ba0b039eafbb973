package dev.freshet.dataflow.plan;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A query over multisets of rows. Columns are counted from 0. A view's plan has no parameter, {@link Seek}, {@link Sort}
 * or {@link Limit}.
 */
public sealed interface Plan {
    List<Type> types();

    List<Plan> inputs();

    /** A stored relation's rows: all of them, or exactly those that a seek describes. */
    record Get(long relation, List<Type> types, @Nullable Seek seek) implements Plan {
        public Get {
            types = List.copyOf(types);
            if (seek != null) {
                checkColumns(seek.key(), types);
            }
        }

        public Get(long relation, List<Type> types) {
            this(relation, types, null);
        }

        @Override
        public List<Plan> inputs() {
            return List.of();
        }
    }

    /** Rows of expressions that read no column. A query with no FROM reads one row of no columns. */
    record Constant(List<Type> types, List<List<Expression>> rows) implements Plan {
        public Constant {
            types = List.copyOf(types);
            rows = rows.stream().<List<Expression>>map(List::copyOf).toList();
            for (List<Expression> row : rows) {
                if (row.size() != types.size()) {
                    throw new IllegalArgumentException("a row of " + row.size() + " values for " + types);
                }
            }
        }

        @Override
        public List<Plan> inputs() {
            return List.of();
        }
    }

    /** A plan of one input. */
    sealed interface Unary extends Plan {
        Plan input();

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
    }

    /**
     * The left row's columns and then the right row's, for each pair whose keys are equal and not NULL. With no keys it
     * is a cross join. Keys at one position are of one family: integers, text and varchar, or else one kind with any
     * modifiers. A side may be kept in memory with all its columns, so it should have none to spare.
     *
     * @param rightKeys columns of {@code right}, counted within it
     */
    record Join(Plan left, Plan right, List<Integer> leftKeys, List<Integer> rightKeys) implements Plan {
        public Join {
            leftKeys = List.copyOf(leftKeys);
            rightKeys = List.copyOf(rightKeys);
            if (leftKeys.size() != rightKeys.size()) {
                throw new IllegalArgumentException("keys " + leftKeys + " cannot pair with " + rightKeys);
            }
        }

        @Override
        public List<Type> types() {
            List<Type> types = new ArrayList<>(left.types());
            types.addAll(right.types());
            return List.copyOf(types);
        }

        @Override
        public List<Plan> inputs() {
            return List.of(left, right);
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
    }

    private static void checkColumns(List<Integer> columns, List<Type> types) {
        columns.forEach(column -> Objects.checkIndex(column, types.size()));
    }
}
