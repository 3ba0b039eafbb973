package dev.freshet.sql.explain;

import dev.freshet.columns.type.Field;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.export.ExportPlan;
import dev.freshet.sql.render.Quoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A subsource's steps, in the order in which they are needed, each with the siblings that have it too. Transform shares
 * the steps that are equal as expressions over one mirror, which is what is compared here.
 */
public final class SubsourceExplanation {
    private final Map<Subsource, ExportPlan> siblings = new LinkedHashMap<>();

    /** What stands for a value in a line: the mirror's columns by name, and then the steps by number. */
    private final List<String> names = new ArrayList<>();

    private final Map<Expression, Expression> steps = new HashMap<>();
    private final List<String> lines = new ArrayList<>();

    private SubsourceExplanation() {}

    public static List<String> of(Catalog catalog, Subsource subsource) {
        if (subsource.broken() != null) {
            return List.of("Broken: " + subsource.broken());
        }
        SubsourceExplanation explanation = new SubsourceExplanation();
        UpstreamTable table = catalog.get(Mirror.class, subsource.mirrorId()).table();
        catalog.live().dependents(Subsource.class, subsource.mirrorId()).stream()
                .filter(other -> other.id() != subsource.id() && other.broken() == null)
                .forEach(other -> explanation.siblings.put(other, ExportPlan.of(table, other)));
        explanation.describe(table, subsource);
        return explanation.lines;
    }

    private void describe(UpstreamTable table, Subsource subsource) {
        table.columns().forEach(column -> names.add(Quoting.identifier(column.name())));
        add(
                "Decode: " + Quoting.fullName(new QualifiedName(table.schema(), table.name())) + " ("
                        + String.join(", ", names) + ")",
                sibling -> true);
        ExportPlan plan = ExportPlan.of(table, subsource);
        if (!plan.filter().equals(Expression.TRUE)) {
            add(
                    "Filter: " + ExpressionText.of(step(plan.filter()), names),
                    sibling -> sibling.filter().equals(plan.filter()));
        }
        List<String> selected = new ArrayList<>();
        for (Field field : subsource.selected()) {
            selected.add(ExpressionText.of(step(plan.columns().get(selected.size())), names) + " AS "
                    + Quoting.identifier(field.name()));
        }
        lines.add("Select: " + String.join(", ", selected));
        PluginCall plugin = subsource.plugin();
        if (plugin != null) {
            lines.add("Plugin: " + Quoting.identifier(plugin.plugin())
                    + plugin.parameters().entrySet().stream()
                            .map(parameter -> Quoting.identifier(parameter.getKey()) + " = "
                                    + Quoting.literal(parameter.getValue()))
                            .collect(Collectors.joining(", ", " (", ")")));
        }
        SubsourceOptions options = subsource.options();
        if (options.partitions() > 1 || options.partitionBy() != null) {
            lines.add("Route: by "
                    + (options.partitionBy() == null ? "the upstream key" : Quoting.identifier(options.partitionBy()))
                    + (options.partitions() > 1 ? " into " + options.partitions() + " partitions" : ""));
        }
    }

    /** Lists the steps of an expression that are not listed yet, and gives what stands for its value. */
    private Expression step(Expression expression) {
        if (expression instanceof Expression.ColumnRef || expression instanceof Expression.Literal) {
            return expression;
        }
        Expression known = steps.get(expression);
        if (known != null) {
            return known;
        }
        Expression outermost = Expressions.mapChildren(expression, this::step);
        // Plans leave implicit casts unsaid, but here they are most of the work.
        Expression shown = outermost instanceof Expression.Cast cast
                ? new Expression.Cast(cast.operand(), cast.type(), true)
                : outermost;
        String name = "#" + (steps.size() + 1);
        add(
                "Step " + name + ": " + ExpressionText.of(shown, names),
                sibling -> Stream.concat(sibling.columns().stream(), Stream.of(sibling.filter()))
                        .anyMatch(whole -> Expressions.anyMatch(whole, expression::equals)));
        Expression value = new Expression.ColumnRef(names.size(), expression.type());
        names.add(name);
        steps.put(expression, value);
        return value;
    }

    private void add(String line, Predicate<ExportPlan> shares) {
        List<String> sharers = siblings.entrySet().stream()
                .filter(sibling -> shares.test(sibling.getValue()))
                .map(sibling -> Quoting.name(sibling.getKey().name()))
                .sorted()
                .toList();
        lines.add(sharers.isEmpty() ? line : line + "  [shared with " + String.join(", ", sharers) + "]");
    }
}
