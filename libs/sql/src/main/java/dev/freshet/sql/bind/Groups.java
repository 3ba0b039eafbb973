package dev.freshet.sql.bind;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.TableCall;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The keys and grouping sets of one SELECT. Several sets share one {@link Plan.Reduce}: each row goes in once for each
 * set, with the set's number as one more key, and with NULL for the keys that the set lacks.
 */
final class Groups {
    private final List<Expression> keys = new ArrayList<>();
    private final List<BitSet> sets;

    Groups(Select.Grouping grouping, Function<Term, Expression> binder) {
        IdentityHashMap<Term, Integer> bound = new IdentityHashMap<>();
        List<BitSet> written = new ArrayList<>();
        for (List<Term> terms : grouping.sets()) {
            BitSet set = new BitSet();
            terms.forEach(term ->
                    set.set(bound.computeIfAbsent(term, key -> addKey(binder.apply(key), key.position()))));
            written.add(set);
        }
        sets = grouping.distinct() ? written.stream().distinct().toList() : written;
    }

    List<Expression> keys() {
        return List.copyOf(keys);
    }

    /** Grouping by a relation's primary key allows its other columns too. As further keys, they split no group. */
    void addDeterminedKeys(Scope scope, BitSet read) {
        for (Scope.Range range : scope.ranges()) {
            List<Expression> columns =
                    range.columns().stream().map(Scope.Entry::value).toList();
            if (!range.primaryKey().isEmpty()
                    && range.primaryKey().stream().map(columns::get).allMatch(this::isInEverySet)) {
                for (Expression column : columns) {
                    if (read.intersects(Expressions.columns(column)) && !keys.contains(column)) {
                        sets.forEach(set -> set.set(keys.size()));
                        keys.add(column);
                    }
                }
            }
        }
    }

    /** A row for each group, which starts with the keys and ends with the aggregates. */
    Plan reduce(Plan input, List<AggregateUse> uses, UnaryOperator<Expression> lift) {
        List<Expression> values = new ArrayList<>(keys.stream().map(lift).toList());
        if (sets.size() == 1) {
            Projection rows = new Projection(values, lift);
            List<Aggregate> aggregates =
                    uses.stream().map(use -> use.over(rows)).toList();
            return new Plan.Reduce(rows.over(input), Projection.firstColumns(keys.size()), aggregates);
        }
        TableCall numbers = Typing.tableCall(
                "generate_series",
                List.of(Operand.of(Formulas.integer(0)), Operand.of(Formulas.integer(sets.size() - 1))));
        Plan copies = new Plan.Expand(input, List.of(numbers), false);
        Expression number = Projection.lastColumn(copies);
        for (int key = 0; key < keys.size(); key++) {
            values.set(key, Formulas.onlyIf(setHas(key, number), values.get(key)));
        }
        values.add(number);
        boolean hasTotal = sets.stream().anyMatch(BitSet::isEmpty);
        Projection rows = new Projection(values, lift);
        List<Aggregate> aggregates = uses.stream()
                .map(use -> (hasTotal ? use.filtered() : use).over(rows))
                .toList();
        return new Plan.Reduce(
                hasTotal ? withTotals(rows.over(copies)) : rows.over(copies),
                Projection.firstColumns(values.size()),
                aggregates);
    }

    /** {@code GROUPING(arguments)} over a group's row: a bit for each argument that the group's set lacks. */
    Expression grouping(List<Expression> arguments, int position) {
        if (!keys.containsAll(arguments)) {
            throw Problems.invalid(
                    position, "arguments to GROUPING must be grouping expressions of the associated query level");
        }
        Expression bits = Formulas.integer(0);
        for (int index = 0; sets.size() > 1 && index < arguments.size(); index++) {
            Expression present = setHas(keys.indexOf(arguments.get(index)), new ColumnRef(keys.size(), Type.INTEGER));
            Expression bit = new Expression.Case(
                    List.of(new Expression.When(present, Formulas.integer(0))),
                    Formulas.integer(1 << (arguments.size() - 1 - index)),
                    Type.INTEGER);
            bits = Formulas.operator("+", bits, bit);
        }
        return bits;
    }

    /** The empty set has a group even of no input, so it gets a row of NULLs, which every aggregate's filter leaves out. */
    private Plan withTotals(Plan rows) {
        List<Type> types = rows.types();
        List<List<Expression>> totals = new ArrayList<>();
        for (int number = 0; number < sets.size(); number++) {
            if (sets.get(number).isEmpty()) {
                List<Expression> row = new ArrayList<>();
                types.forEach(type -> row.add(new Expression.Literal(type, null)));
                row.set(keys.size(), Formulas.integer(number));
                totals.add(row);
            }
        }
        return new Plan.Union(List.of(rows, new Plan.Constant(types, totals)));
    }

    private Expression setHas(int key, Expression number) {
        List<Expression> numbers = IntStream.range(0, sets.size())
                .filter(set -> sets.get(set).get(key))
                .mapToObj(Formulas::integer)
                .toList();
        return numbers.size() == sets.size() ? Expression.TRUE : new Expression.In(number, numbers);
    }

    private boolean isInEverySet(Expression value) {
        int key = keys.indexOf(value);
        return key >= 0 && sets.stream().allMatch(set -> set.get(key));
    }

    private int addKey(Expression key, int position) {
        Problems.requireOrdered(key.type(), "GROUP BY", position);
        if (!keys.contains(key)) {
            keys.add(key);
            SelectList.checkWidth(keys.size(), position);
        }
        return keys.indexOf(key);
    }
}
