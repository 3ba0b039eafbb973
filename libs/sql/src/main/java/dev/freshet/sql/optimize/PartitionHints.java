package dev.freshet.sql.optimize;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.plan.Partitions;
import dev.freshet.dataflow.plan.Seek;
import dev.freshet.model.catalog.HiddenColumn;
import dev.freshet.model.catalog.Partitioning;
import dev.freshet.sql.algebra.Comparison;
import dev.freshet.sql.algebra.Conditions;
import dev.freshet.sql.algebra.Hazards;
import dev.freshet.sql.bind.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a scan's conditions tell of the ranges in which its rows lie. */
final class PartitionHints {
    private final int idColumn;
    private final int column;
    private final Table table;
    private final List<Partitions.Hint> hints = new ArrayList<>();

    private PartitionHints(Table table) {
        this.table = table;
        idColumn = table.position(HiddenColumn.KEYSPACE_ID);
        column = table.partitioning().column();
    }

    /** Null if the relation is not partitioned. */
    static @Nullable Partitions of(Table table, List<Expression> conditions) {
        Partitioning partitioning = table.partitioning();
        if (partitioning.count() == 1) {
            return null;
        }
        PartitionHints found = new PartitionHints(table);
        for (Expression condition : conditions) {
            found.noteIds(condition);
            if (partitioning.column() >= 0 && hasOneText(found.type())) {
                found.noteValues(condition);
            }
        }
        return new Partitions(partitioning.count(), partitioning.strays(), found.hints);
    }

    /** Equal values with different texts, such as 1.0 and 1.00, hash apart. A fixed scale or length rules that out. */
    private static boolean hasOneText(Type type) {
        boolean padded = (type.kind() == Kind.NUMERIC || type.kind() == Kind.CHAR)
                && !type.modifiers().isEmpty();
        return padded || Conditions.hasOneSpelling(type);
    }

    private void noteIds(Expression condition) {
        Comparison.of(condition)
                .filter(comparison -> comparison.boundsColumn() && comparison.leftColumn() == idColumn)
                .ifPresent(comparison -> {
                    String symbol = comparison.symbol();
                    if (Set.of("=", ">", ">=").contains(symbol)) {
                        hints.add(new Partitions.From(comparison.right()));
                    }
                    if (Set.of("=", "<", "<=").contains(symbol)) {
                        hints.add(new Partitions.UpTo(new Seek.Bound(comparison.right(), symbol.endsWith("="))));
                    }
                });
    }

    private void noteValues(Expression condition) {
        if (condition instanceof Expression.Quantified any) {
            if (!any.all()
                    && any.operator().name().equals("=")
                    && isColumn(any.operand())
                    && isKnown(any.array(), any.array().type().elementType())) {
                hints.add(new Partitions.AnyOf(type(), any.array()));
            }
        } else {
            values(condition).ifPresent(values -> hints.add(new Partitions.OneOf(type(), values)));
        }
    }

    /** The values of which the column must equal one. */
    private Optional<List<Expression>> values(Expression condition) {
        if (condition instanceof Expression.Or or) {
            List<Expression> all = new ArrayList<>();
            for (Expression operand : or.operands()) {
                Optional<List<Expression>> some = values(operand);
                if (some.isEmpty()) {
                    return some;
                }
                all.addAll(some.get());
            }
            return Optional.of(all);
        }
        Optional<List<Expression>> values = condition instanceof Expression.In list
                ? Optional.of(list.candidates()).filter(candidates -> isColumn(list.operand()))
                : Comparison.equality(condition)
                        .filter(equality -> isColumn(equality.left()))
                        .map(equality -> List.of(equality.right()));
        return values.filter(all -> all.stream().allMatch(value -> isKnown(value, value.type())));
    }

    private boolean isColumn(Expression operand) {
        return Expressions.withoutRelabeling(operand) instanceof Expression.ColumnRef reference
                && reference.index() == column;
    }

    /** Whether it is had before any row is, and compares as a value of the column's own type would. */
    private boolean isKnown(Expression value, Type compared) {
        return Expressions.columns(value).isEmpty()
                && !Hazards.mayFail(value)
                && (Comparison.sameFamily(type(), compared) || Casts.relabels(compared, type().unconstrained()));
    }

    private Type type() {
        return table.columns().get(column).type();
    }
}
