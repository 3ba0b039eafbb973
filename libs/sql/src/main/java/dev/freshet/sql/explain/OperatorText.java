package dev.freshet.sql.explain;

import dev.freshet.columns.sort.SortKey;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Partitions;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.Seek;
import dev.freshet.sql.render.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one operator of a plan does, in a line. */
final class OperatorText {
    private OperatorText() {}

    static String of(Plan plan, Labels labels) {
        labels.of(plan);
        List<String> input =
                plan.inputs().stream().flatMap(each -> labels.of(each).stream()).toList();
        if (plan instanceof Plan.Get get) {
            String name = Quoting.name(labels.table(get).name());
            return get.seek() == null
                    ? "Scan " + name
                    : "Seek " + name + ranges(get.seek().partitions())
                            + clause("where", seek(get.seek(), labels.of(get)));
        } else if (plan instanceof Plan.Constant constant) {
            return "Values: " + constant.rows().size() + (constant.rows().size() == 1 ? " row" : " rows");
        } else if (plan instanceof Plan.Filter filter) {
            return "Filter " + ExpressionText.of(filter.condition(), input);
        } else if (plan instanceof Plan.Project project) {
            return "Project " + list(project.expressions(), expression -> ExpressionText.of(expression, input));
        } else if (plan instanceof Plan.Join join) {
            return join(join, input);
        } else if (plan instanceof Plan.Reduce reduce) {
            return (reduce.aggregates().isEmpty()
                            ? "Distinct"
                            : "Aggregate " + list(reduce.aggregates(), each -> Labels.aggregate(each, input)))
                    + clause("by", Labels.pick(reduce.groupColumns(), input));
        } else if (plan instanceof Plan.Sort sort) {
            return "Sort" + order(sort.keys(), input);
        } else if (plan instanceof Plan.Limit limit) {
            return "Limit " + (limit.count() == null ? "all" : ExpressionText.of(limit.count(), input))
                    + (limit.offset() == null ? "" : " offset " + ExpressionText.of(limit.offset(), input));
        } else if (plan instanceof Plan.TopK top) {
            return "Top " + (top.count() == Long.MAX_VALUE ? "all" : Long.toString(top.count()))
                    + (top.withTies() ? " with ties" : "") + (top.offset() == 0 ? "" : " offset " + top.offset())
                    + clause("per", Labels.pick(top.groupColumns(), input)) + order(top.order(), input);
        } else if (plan instanceof Plan.Window window) {
            return "Window " + list(window.calls(), each -> Labels.call(each, input))
                    + clause("per", Labels.pick(window.partitionColumns(), input)) + order(window.order(), input);
        } else if (plan instanceof Plan.Expand expand) {
            return "Expand "
                    + list(
                            expand.calls(),
                            call -> call.name() + "(" + list(call.arguments(), each -> ExpressionText.of(each, input))
                                    + ")");
        } else if (plan instanceof Plan.Temporal temporal) {
            return "Temporal filter " + ExpressionText.of(temporal.clock(), input) + " " + temporal.comparison() + " "
                    + ExpressionText.of(temporal.bound(), input);
        } else if (plan instanceof Plan.Repeat repeat) {
            return "Repeat " + input.get(repeat.countColumn()) + " times";
        } else if (plan instanceof Plan.Let let) {
            return "Share the first input as part " + let.id();
        } else if (plan instanceof Plan.Recursive recursive) {
            return "Recursive union" + (recursive.distinct() ? "" : " all") + " as part " + recursive.id();
        } else if (plan instanceof Plan.Ref reference) {
            return reference.id() < 0
                    ? "Read input " + (1 - reference.id()) + " of the recursive union"
                    : "Read part " + reference.id();
        }
        return plan.getClass().getSimpleName();
    }

    private static String join(Plan.Join join, List<String> input) {
        int leftWidth = join.left().types().size();
        List<String> conditions = new ArrayList<>();
        for (int key = 0; key < join.leftKeys().size(); key++) {
            conditions.add(input.get(join.leftKeys().get(key))
                    + (join.nullSafeKeys().contains(key) ? " IS NOT DISTINCT FROM " : " = ")
                    + input.get(leftWidth + join.rightKeys().get(key)));
        }
        if (!join.condition().equals(Expression.TRUE)) {
            conditions.add("(" + ExpressionText.of(join.condition(), input) + ")");
        }
        String kind = switch (join.kind()) {
            case INNER -> conditions.isEmpty() ? "Cross join" : "Join";
            case LEFT -> "Left join";
            case FULL -> "Full join";
            case SEMI -> "Semi join";
            case ANTI -> "Anti join";
        };
        return kind + clause("on", String.join(" AND ", conditions));
    }

    private static String ranges(@Nullable Partitions partitions) {
        return partitions == null
                ? ""
                : " in " + (partitions.hints().isEmpty() ? "each" : "some") + " of " + partitions.count() + " ranges";
    }

    private static String seek(Seek seek, List<String> columns) {
        List<String> conditions = new ArrayList<>();
        BiConsumer<String, Expression> add = (symbol, value) -> conditions.add(columns.get(seek.comparedColumns()
                        .get(Math.min(conditions.size(), seek.equal().size())))
                + symbol
                + ExpressionText.of(value, columns));
        seek.equal().forEach(value -> add.accept(" = ", value));
        if (seek.lower() != null) {
            add.accept(seek.lower().inclusive() ? " >= " : " > ", seek.lower().value());
        }
        if (seek.upper() != null) {
            add.accept(seek.upper().inclusive() ? " <= " : " < ", seek.upper().value());
        }
        return String.join(" AND ", conditions);
    }

    private static String order(List<SortKey> keys, List<String> input) {
        return clause(
                "by",
                list(
                        keys,
                        key -> input.get(key.column())
                                + (key.descending() ? " DESC" : "")
                                + (key.nullsFirst() == key.descending()
                                        ? ""
                                        : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST")));
    }

    private static String clause(String word, String text) {
        return text.isEmpty() ? "" : " " + word + " " + text;
    }

    private static <T> String list(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", "));
    }
}
