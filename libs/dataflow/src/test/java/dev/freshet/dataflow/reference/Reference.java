package dev.freshet.dataflow.reference;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Outcome;
import dev.freshet.dataflow.operator.Circuit;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.Seek;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a plan means: its answer, computed from scratch a row at a time. It shares with the engine only what is checked
 * against PostgreSQL elsewhere: text forms, the order of two values, and scalar expressions. A new kind of plan needs a
 * case here and one in {@link RandomPlans}.
 */
public final class Reference {
    private final Map<Long, Table> tables;
    private final Bag errors = new Bag(RowError.TYPES);

    /** The rows are in the plan's order, if it has one. */
    public record Answer(Bag rows, Bag errors) {}

    private Reference(Map<Long, Table> tables) {
        this.tables = tables;
    }

    static Answer answer(Plan plan, Map<Long, Table> tables) {
        Reference reference = new Reference(tables);
        Circuit.relations(plan)
                .forEach(relation ->
                        reference.errors.add(reference.table(relation).errors()));
        return new Answer(reference.rows(plan), reference.errors);
    }

    private Table table(long relation) {
        return Objects.requireNonNull(tables.get(relation));
    }

    private Bag rows(Plan plan) {
        Bag out = new Bag(plan.types());
        if (plan instanceof Plan.Get get) {
            Predicate<List<String>> sought = sought(get);
            table(get.relation()).rows().counts().forEach((row, copies) -> out.add(row, sought.test(row) ? copies : 0));
        } else if (plan instanceof Plan.Constant constant) {
            constant.rows()
                    .forEach(row -> out.add(evaluate(Evaluator.of(row), out.types(), single(List.of(), List.of(), 1))));
        } else if (plan instanceof Plan.Filter filter) {
            Evaluator condition = Evaluator.of(List.of(filter.condition()));
            rows(filter.input()).counts().forEach((row, copies) -> {
                Bag verdict = evaluate(condition, List.of(Type.BOOLEAN), single(out.types(), row, copies));
                out.add(row, verdict.counts().getOrDefault(List.of("t"), 0L));
            });
        } else if (plan instanceof Plan.Project project) {
            Evaluator expressions = Evaluator.of(project.expressions());
            Bag input = rows(project.input());
            input.counts()
                    .forEach((row, copies) ->
                            out.add(evaluate(expressions, out.types(), single(input.types(), row, copies))));
        } else if (plan instanceof Plan.Join join) {
            NestedLoops.join(join, rows(join.left()), groups(rows(join.right()), join.rightKeys()), out, errors);
        } else if (plan instanceof Plan.Reduce reduce) {
            reduce(reduce, out);
        } else if (plan instanceof Plan.TopK top) {
            groups(rows(top.input()), top.groupColumns()).values().forEach(group -> Windows.top(top, group, out));
        } else if (plan instanceof Plan.Window window) {
            groups(rows(window.input()), window.partitionColumns())
                    .values()
                    .forEach(partition -> Windows.window(window, partition, out, this::fail));
        } else if (plan instanceof Plan.Sort sort) {
            return rows(sort.input()).sorted(sort.keys());
        } else {
            limit((Plan.Limit) plan, out);
        }
        return out;
    }

    private Bag evaluate(Evaluator evaluator, List<Type> types, Batch row) {
        Outcome outcome = evaluator.project(row);
        errors.add(List.of(outcome.errors()).iterator());
        return new Bag(types).add(List.of(outcome.rows()).iterator());
    }

    private static Batch single(List<Type> types, List<String> row, long copies) {
        Bag bag = new Bag(types);
        bag.add(row, copies);
        return bag.toBatch();
    }

    private static Predicate<List<String>> sought(Plan.Get get) {
        Predicate<List<String>> test = row -> true;
        Seek seek = get.seek();
        if (seek == null) {
            return test;
        }
        int next = 0;
        for (Expression value : seek.equal()) {
            test = test.and(compares(seek.key().get(next++), value, sign -> sign == 0));
        }
        Seek.Bound lower = seek.lower();
        if (lower != null) {
            test = test.and(compares(
                    seek.key().get(next), lower.value(), sign -> sign > 0 || (sign == 0 && lower.inclusive())));
        }
        Seek.Bound upper = seek.upper();
        if (upper != null) {
            test = test.and(compares(
                    seek.key().get(next), upper.value(), sign -> sign < 0 || (sign == 0 && upper.inclusive())));
        }
        return test;
    }

    private static Predicate<List<String>> compares(int column, Expression constant, Predicate<Integer> passes) {
        String value = text(constant);
        Comparator<String> order = Orders.sql(constant.type());
        return row -> !value.equals(Bag.NULL)
                && !row.get(column).equals(Bag.NULL)
                && passes.test(order.compare(row.get(column), value));
    }

    private void reduce(Plan.Reduce reduce, Bag out) {
        Bag input = rows(reduce.input());
        List<Integer> columns = reduce.groupColumns();
        Comparator<List<String>> spelling = Orders.total(out.types().subList(0, columns.size()), List.of());
        for (Bag group :
                columns.isEmpty() ? List.of(input) : groups(input, columns).values()) {
            List<String> row = new ArrayList<>(group.counts().keySet().stream()
                    .map(member -> Bag.pick(member, columns))
                    .min(spelling)
                    .orElse(List.of()));
            try {
                reduce.aggregates().forEach(aggregate -> row.add(Aggregates.compute(aggregate, group)));
                out.add(row, 1);
            } catch (FreshetException failure) {
                fail(failure);
            }
        }
    }

    private void fail(FreshetException failure) {
        errors.add(List.of(failure.code().wireName(), failure.detail(), Bag.NULL, Bag.NULL, Bag.NULL), 1);
    }

    private static Map<List<String>, Bag> groups(Bag rows, List<Integer> columns) {
        List<Type> keyTypes = columns.stream().map(rows.types()::get).toList();
        List<SortKey> keys =
                IntStream.range(0, columns.size()).mapToObj(SortKey::ascending).toList();
        Map<List<String>, Bag> groups = new TreeMap<>(Orders.byKeys(keyTypes, keys));
        rows.counts()
                .forEach((row, copies) -> groups.computeIfAbsent(Bag.pick(row, columns), key -> new Bag(rows.types()))
                        .add(row, copies));
        return groups;
    }

    private void limit(Plan.Limit limit, Bag out) {
        long from = rowCount(limit.offset(), 0);
        long to = from + rowCount(limit.count(), Integer.MAX_VALUE);
        long position = 0;
        for (Map.Entry<List<String>, Long> entry : rows(limit.input()).counts().entrySet()) {
            long end = position + entry.getValue();
            out.add(entry.getKey(), Math.max(0, Math.min(end, to) - Math.max(position, from)));
            position = end;
        }
    }

    private static long rowCount(@Nullable Expression count, long otherwise) {
        return count == null || text(count).equals(Bag.NULL) ? otherwise : Long.parseLong(text(count));
    }

    private static String text(Expression constant) {
        return Bag.format(constant.type(), Constants.evaluate(constant), 0);
    }
}
