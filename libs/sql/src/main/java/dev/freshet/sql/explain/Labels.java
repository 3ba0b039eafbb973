package dev.freshet.sql.explain;

import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.render.Quoting;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names for the columns of a plan's operators: a relation's own names, and for what is computed, how it is. */
final class Labels {
    private static final int MAX_LENGTH = 48;

    private final LongFunction<Table> tables;
    private final IdentityHashMap<Plan, List<String>> known = new IdentityHashMap<>();
    private final Map<Integer, List<String>> bound = new HashMap<>();

    Labels(LongFunction<Table> tables) {
        this.tables = tables;
    }

    Table table(Plan.Get get) {
        return tables.apply(get.relation());
    }

    List<String> of(Plan plan) {
        List<String> labels = known.get(plan);
        if (labels == null) {
            // An operator may have added columns of its own, such as the round of a recursive query.
            List<String> found = label(plan);
            labels = IntStream.range(0, plan.types().size())
                    .mapToObj(column -> column < found.size() ? shorten(found.get(column)) : "#" + (column + 1))
                    .toList();
            known.put(plan, labels);
        }
        return labels;
    }

    static String aggregate(Aggregate aggregate, List<String> input) {
        String arguments = aggregate.arguments().isEmpty() ? "*" : pick(aggregate.arguments(), input);
        return aggregate.function().sqlName() + "(" + (aggregate.distinct() ? "DISTINCT " : "") + arguments + ")";
    }

    static String call(WindowCall call, List<String> input) {
        return call instanceof WindowCall.Positional positional
                ? positional.function().name().toLowerCase(Locale.ROOT) + "(" + pick(positional.arguments(), input)
                        + ")"
                : aggregate(((WindowCall.Aggregated) call).aggregate(), input);
    }

    static String pick(List<Integer> columns, List<String> labels) {
        return columns.stream().map(labels::get).collect(Collectors.joining(", "));
    }

    private List<String> label(Plan plan) {
        if (plan instanceof Plan.Get get) {
            Table table = table(get);
            return table.stored().stream()
                    .map(column -> Quoting.identifier(table.name().name()) + "." + Quoting.identifier(column.name()))
                    .toList();
        } else if (plan instanceof Plan.Ref reference) {
            return bound.getOrDefault(reference.id(), List.of());
        } else if (plan instanceof Plan.Let let) {
            bound.put(let.id(), of(let.value()));
            return of(let.body());
        } else if (plan instanceof Plan.Recursive recursive) {
            bound.put(recursive.id(), of(recursive.base()));
        }
        List<String> input =
                plan.inputs().stream().flatMap(each -> of(each).stream()).toList();
        if (plan instanceof Plan.Project project) {
            return project.expressions().stream()
                    .map(expression -> ExpressionText.of(expression, input))
                    .toList();
        } else if (plan instanceof Plan.Reduce reduce) {
            return Stream.concat(
                            reduce.groupColumns().stream().map(input::get),
                            reduce.aggregates().stream().map(each -> aggregate(each, input)))
                    .toList();
        } else if (plan instanceof Plan.Window window) {
            return Stream.concat(input.stream(), window.calls().stream().map(each -> call(each, input)))
                    .toList();
        } else if (plan instanceof Plan.Expand expand) {
            return Stream.concat(
                            input.stream(),
                            expand.calls().stream()
                                    .flatMap(each -> each.columns().stream())
                                    .map(Field::name))
                    .toList();
        }
        return input;
    }

    private static String shorten(String label) {
        return label.codePointCount(0, label.length()) <= MAX_LENGTH
                ? label
                : label.substring(0, label.offsetByCodePoints(0, MAX_LENGTH - 3)) + "...";
    }
}
