package dev.freshet.sql.bind;

import dev.freshet.sql.syntax.FromItem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds a FROM clause. */
final class FromBinder {
    private final Environment environment;

    /** The names that a lateral item sees: those of the items before it, and then those around the query. */
    private final @Nullable TermBinder preceding;

    FromBinder(Environment environment) {
        this(environment, environment.outer());
    }

    private FromBinder(Environment environment, @Nullable TermBinder preceding) {
        this.environment = environment;
        this.preceding = preceding;
    }

    Rows bind(List<FromItem> items) {
        if (items.isEmpty()) {
            return Rows.ONE;
        }
        Rows rows = bind(items.get(0));
        for (FromItem item : items.subList(1, items.size())) {
            rows = join(
                    rows,
                    new FromItem.Joined(items.get(0), item, FromItem.Side.NEITHER, null, null, false, item.position()));
        }
        return rows;
    }

    private Rows bind(FromItem item) {
        if (item instanceof FromItem.Joined joined) {
            return join(side(joined.kept().padsLeft()).bind(joined.left()), joined);
        }
        if (item instanceof FromItem.Aliased aliased) {
            return alias(aliased);
        }
        environment.context().countOperator(item.position());
        if (item instanceof FromItem.Derived derived) {
            return QueryBinder.bind(derived.query(), derived.lateral() ? environment.seeing(preceding) : environment)
                    .rows();
        }
        if (item instanceof FromItem.Functions functions) {
            return FunctionRows.bind(functions, environment.seeing(preceding));
        }
        return named((FromItem.Named) item);
    }

    private Rows named(FromItem.Named item) {
        CommonTable common =
                item.name().size() == 1 ? environment.tables().get(item.name().get(0)) : null;
        if (common != null) {
            Rows rows = common.read(item, environment).rows();
            return rows.withScope(
                    Scope.of(new Scope.Range(item.name().get(0), rows.scope().columns(), Scope.Shape.ROW)));
        }
        return environment.context().rows(item);
    }

    private Rows alias(FromItem.Aliased alias) {
        Rows rows = bind(alias.item());
        List<Scope.Entry> columns = new ArrayList<>(Scope.visible(rows.scope().columns()));
        Problems.checkColumnNames(
                "table", alias.name(), columns.size(), alias.columns().size(), alias.position());
        List<String> names = alias.columns();
        if (names.isEmpty()
                && alias.item() instanceof FromItem.Functions functions
                && FunctionRows.isNamedAfterFunction(functions, columns)) {
            names = List.of(alias.name());
        }
        for (int index = 0; index < names.size(); index++) {
            columns.set(index, columns.get(index).renamed(names.get(index)));
        }
        for (Scope.Entry entry : rows.scope().columns()) {
            if (entry.hidden() && !names.contains(entry.name())) {
                columns.add(entry);
            }
        }
        if (alias.item() instanceof FromItem.Named || alias.item() instanceof FromItem.Functions) {
            Scope.Range own = rows.scope().ranges().get(0);
            return rows.withScope(
                    Scope.of(new Scope.Range(null, alias.name(), own.name(), columns, own.primaryKey(), own.shape())));
        }
        return rows.withScope(Scope.of(new Scope.Range(alias.name(), columns, Scope.Shape.ROW)));
    }

    /** Joins the item's right side to rows that are bound already. */
    private Rows join(Rows left, FromItem.Joined item) {
        FromBinder right = side(item.kept().padsRight());
        if (item.kept().padsLeft() || !isLateral(item.right())) {
            return new JoinBinder(item, left, right.bind(item.right()), environment).join();
        }
        Environment inside = right.environment.enclosed();
        TermBinder names = new TermBinder(
                environment.seeing(preceding), left.scope(), Clause.perRow("FROM clause of their own query level"));
        return new JoinBinder(item, left, new FromBinder(inside, names).bind(item.right()), environment)
                .lateral(inside.closure());
    }

    private FromBinder side(boolean padded) {
        return padded ? new FromBinder(environment.outsideRecursion("an outer join"), preceding) : this;
    }

    private static boolean isLateral(FromItem item) {
        if (item instanceof FromItem.Joined joined) {
            return isLateral(joined.left()) || isLateral(joined.right());
        }
        if (item instanceof FromItem.Aliased aliased) {
            return isLateral(aliased.item());
        }
        return item instanceof FromItem.Functions || (item instanceof FromItem.Derived derived && derived.lateral());
    }
}
