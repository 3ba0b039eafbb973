package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Binds a FROM clause. Every join becomes a cross join under a filter, in which the optimizer finds the keys. */
final class FromBinder {
    /** Rows, and the names of their values. */
    record Rows(Plan plan, Scope scope) {}

    private final Context context;
    private final Function<Query, QueryBinder.Output> subqueries;

    FromBinder(Context context, Function<Query, QueryBinder.Output> subqueries) {
        this.context = context;
        this.subqueries = subqueries;
    }

    Rows bind(List<FromItem> items) {
        if (items.isEmpty()) {
            return new Rows(new Plan.Constant(List.of(), List.of(List.of())), Scope.EMPTY);
        }
        Rows rows = bind(items.get(0));
        for (FromItem item : items.subList(1, items.size())) {
            rows = join(rows, bind(item), List.of(), item.position());
        }
        return rows;
    }

    private Rows bind(FromItem item) {
        if (item instanceof FromItem.Joined joined) {
            return join(joined);
        }
        if (item instanceof FromItem.Aliased aliased) {
            return alias(aliased);
        }
        context.countFromItem(item.position());
        if (item instanceof FromItem.Derived derived) {
            QueryBinder.Output output = subqueries.apply(derived.query());
            return new Rows(output.plan(), new Scope(List.of(), Scope.entries(output.fields())));
        }
        Table table = context.table((FromItem.Named) item);
        Scope.Range range = new Scope.Range(
                table.name().schema(),
                table.name().name(),
                null,
                Scope.entries(table.columns()),
                table.keyIsPrimary() ? table.key() : List.of());
        return new Rows(new Plan.Get(table.id(), Field.types(table.columns())), Scope.of(range));
    }

    private Rows alias(FromItem.Aliased alias) {
        Rows rows = bind(alias.item());
        List<Scope.Entry> columns = new ArrayList<>(rows.scope.columns());
        if (alias.columns().size() > columns.size()) {
            throw Problems.invalid(
                    alias.position(),
                    "table \"" + alias.name() + "\" has " + columns.size() + " columns available but "
                            + alias.columns().size() + " columns specified");
        }
        for (int index = 0; index < alias.columns().size(); index++) {
            columns.set(
                    index,
                    new Scope.Entry(
                            alias.columns().get(index), columns.get(index).value()));
        }
        Scope.Range own =
                alias.item() instanceof FromItem.Named ? rows.scope.ranges().get(0) : null;
        Scope.Range range = new Scope.Range(
                null,
                alias.name(),
                own == null ? null : own.name(),
                columns,
                own == null ? List.of() : own.primaryKey());
        return new Rows(rows.plan, Scope.of(range));
    }

    private Rows join(FromItem.Joined item) {
        Rows left = bind(item.left());
        Rows right = bind(item.right());
        List<String> shared = !item.natural()
                ? item.using()
                : left.scope.columns().stream()
                        .map(Scope.Entry::name)
                        .filter(name -> !right.scope.named(name).isEmpty())
                        .distinct()
                        .toList();
        Rows rows = join(left, right, shared, item.position());
        if (item.on() == null) {
            return rows;
        }
        Expression condition =
                TermBinder.perRow(context, rows.scope, "JOIN conditions").condition(item.on(), "JOIN/ON");
        return new Rows(new Plan.Filter(rows.plan, condition), rows.scope);
    }

    /** Pairs the rows that agree in the {@code shared} columns, which show once and first. */
    private static Rows join(Rows left, Rows right, List<String> shared, int position) {
        if (Set.copyOf(shared).size() < shared.size()) {
            throw Problems.invalid(position, "a column name appears more than once in USING");
        }
        Scope rightScope = right.scope.shifted(left.plan.types().size());
        List<Scope.Entry> columns = new ArrayList<>();
        List<Expression> equalities = new ArrayList<>();
        for (String name : shared) {
            Expression one = sharedColumn(left.scope, name, "left", position);
            Expression other = sharedColumn(rightScope, name, "right", position);
            columns.add(new Scope.Entry(name, Problems.locating(position, () -> merge(one, other))));
            equalities.add(Problems.locating(position, () -> Typing.operator("=", Operand.of(one), Operand.of(other))));
        }
        Stream.concat(left.scope.columns().stream(), rightScope.columns().stream())
                .filter(column -> !shared.contains(column.name()))
                .forEach(columns::add);
        Plan pairs = new Plan.Join(left.plan, right.plan, List.of(), List.of());
        return new Rows(
                shared.isEmpty() ? pairs : new Plan.Filter(pairs, Expressions.allOf(equalities)),
                left.scope.join(rightScope, columns, position));
    }

    /** The two are equal, so either will do. As in PostgreSQL, one that needs no cast is preferred. */
    private static Expression merge(Expression left, Expression right) {
        Type type = Types.common("JOIN/USING", List.of(left.type(), right.type()));
        boolean onlyRightFits = !left.type().equals(type) && right.type().equals(type);
        return onlyRightFits ? right : Typing.cast(Operand.of(left), type);
    }

    private static Expression sharedColumn(Scope scope, String name, String side, int position) {
        List<Scope.Entry> matches = scope.named(name);
        if (matches.isEmpty()) {
            throw Problems.at(
                    position,
                    ErrorCode.UNKNOWN_NAME,
                    "column \"" + name + "\" specified in USING clause does not exist in " + side + " table");
        }
        if (matches.size() > 1) {
            throw Problems.at(
                    position,
                    ErrorCode.AMBIGUOUS_NAME,
                    "common column name \"" + name + "\" appears more than once in " + side + " table");
        }
        return matches.get(0).value();
    }
}
