package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Refusals.refuse;
import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.sql.parse.SqlParser.AliasContext;
import dev.freshet.sql.parse.SqlParser.CrossJoinContext;
import dev.freshet.sql.parse.SqlParser.DerivedTableContext;
import dev.freshet.sql.parse.SqlParser.FromItemContext;
import dev.freshet.sql.parse.SqlParser.FromPrimaryContext;
import dev.freshet.sql.parse.SqlParser.GroupExpressionContext;
import dev.freshet.sql.parse.SqlParser.GroupItemContext;
import dev.freshet.sql.parse.SqlParser.GroupingSetsContext;
import dev.freshet.sql.parse.SqlParser.JoinKindContext;
import dev.freshet.sql.parse.SqlParser.LimitContext;
import dev.freshet.sql.parse.SqlParser.NaturalJoinContext;
import dev.freshet.sql.parse.SqlParser.NestedJoinContext;
import dev.freshet.sql.parse.SqlParser.NestedQueryContext;
import dev.freshet.sql.parse.SqlParser.QualifiedJoinContext;
import dev.freshet.sql.parse.SqlParser.QualifiedNameContext;
import dev.freshet.sql.parse.SqlParser.QueryBodyContext;
import dev.freshet.sql.parse.SqlParser.QueryContext;
import dev.freshet.sql.parse.SqlParser.RelationContext;
import dev.freshet.sql.parse.SqlParser.SelectContext;
import dev.freshet.sql.parse.SqlParser.SelectItemContext;
import dev.freshet.sql.parse.SqlParser.SetOperationContext;
import dev.freshet.sql.parse.SqlParser.SingleItemContext;
import dev.freshet.sql.parse.SqlParser.SortKeyContext;
import dev.freshet.sql.parse.SqlParser.TableFunctionContext;
import dev.freshet.sql.parse.SqlParser.WholeTableContext;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Reads a query from its parse tree. */
final class QueryReader {
    private final Depth depth = new Depth();
    private final TermReader terms = new TermReader(depth);

    Query read(QueryContext tree) {
        if (tree.withClause() != null) {
            throw Refusals.unsupported(tree.withClause().RECURSIVE() == null ? "WITH" : "WITH RECURSIVE", tree);
        }
        refuse(tree.locking(), "locking rows with FOR UPDATE or FOR SHARE");
        Query query = body(tree.queryBody());
        // In (SELECT ... ORDER BY a) LIMIT 1, both clauses belong to the one query.
        Query.Ordering inner = query.ordering();
        refuseRepeat(tree.orderBy(), !inner.items().isEmpty(), "ORDER BY");
        refuseRepeat(tree.limit(), inner.limit() != null, "LIMIT");
        refuseRepeat(tree.offset(), inner.offset() != null, "OFFSET");
        return query.withOrdering(new Query.Ordering(
                tree.orderBy() == null
                        ? inner.items()
                        : tree.orderBy().sortKey().stream().map(this::orderItem).toList(),
                tree.limit() == null ? inner.limit() : limit(tree.limit()),
                tree.offset() == null
                        ? inner.offset()
                        : terms.visit(tree.offset().expression())));
    }

    private static void refuseRepeat(@Nullable ParseTree clause, boolean alreadyThere, String name) {
        if (clause != null && alreadyThere) {
            throw Refusals.syntax("multiple " + name + " clauses not allowed", position(clause));
        }
    }

    private Query.OrderItem orderItem(SortKeyContext key) {
        refuse(key.USING(), "ORDER BY ... USING");
        boolean descending = key.DESC() != null;
        boolean nullsFirst = key.NULLS() == null ? descending : key.FIRST() != null;
        return new Query.OrderItem(terms.visit(key.expression()), descending, nullsFirst);
    }

    private @Nullable Term limit(LimitContext tree) {
        refuse(tree.WITH(), "FETCH ... WITH TIES");
        if (tree.FETCH() != null) {
            return tree.value() == null ? new Term.Numeral("1", position(tree)) : terms.visit(tree.value());
        }
        return terms.optional(tree.expression());
    }

    private Query body(QueryBodyContext tree) {
        if (tree instanceof SelectContext select) {
            return select(select);
        }
        if (tree instanceof NestedQueryContext nested) {
            return read(nested.query());
        }
        if (tree instanceof WholeTableContext table) {
            List<Query.Item> star = List.of(new Query.Item(new Term.Star(List.of(), position(tree)), null));
            List<FromItem> from = List.of(named(table.qualifiedName()));
            return new Query(false, star, from, null, Query.Grouping.NONE, Query.Ordering.NONE, position(tree));
        }
        if (tree instanceof SetOperationContext operation) {
            throw Refusals.unsupported(Trees.upper(operation.operator), position(operation.operator));
        }
        throw Refusals.unsupported("VALUES", tree);
    }

    private Query select(SelectContext tree) {
        if (tree.ON() != null) {
            throw Refusals.unsupported("DISTINCT ON", tree.DISTINCT());
        }
        refuse(tree.INTO(), "SELECT INTO");
        if (tree.DISTINCT() != null && tree.selectItem().isEmpty()) {
            throw Refusals.syntax("SELECT DISTINCT needs at least one column", position(tree.DISTINCT()));
        }
        Query query = new Query(
                tree.DISTINCT() != null,
                tree.selectItem().stream().map(this::item).toList(),
                tree.fromItem().stream().map(this::from).toList(),
                terms.optional(tree.where),
                grouping(tree),
                Query.Ordering.NONE,
                position(tree));
        refuse(tree.WINDOW(), "WINDOW");
        return query;
    }

    private Query.Item item(SelectItemContext tree) {
        if (tree.STAR() != null) {
            return new Query.Item(new Term.Star(List.of(), position(tree)), null);
        }
        ParseTree alias = tree.label() != null ? tree.label() : tree.name();
        return new Query.Item(terms.visit(tree.expression()), alias == null ? null : alias.getText());
    }

    private Query.Grouping grouping(SelectContext tree) {
        List<Term> keys = new ArrayList<>();
        for (GroupItemContext item : tree.groupItem()) {
            if (item instanceof GroupExpressionContext key) {
                keys.add(terms.visit(key.expression()));
            } else if (item instanceof GroupingSetsContext sets) {
                throw Refusals.unsupported(sets.SETS() != null ? "GROUPING SETS" : Trees.upper(sets.getStart()), sets);
            }
        }
        boolean written = tree.GROUP() != null || tree.having != null;
        return new Query.Grouping(written, List.copyOf(keys), terms.optional(tree.having));
    }

    private FromItem from(FromItemContext tree) {
        return depth.within(tree, () -> tree instanceof SingleItemContext item ? from(item.fromPrimary()) : join(tree));
    }

    private FromItem from(FromPrimaryContext tree) {
        if (tree instanceof RelationContext relation) {
            refuse(relation.ONLY(), "ONLY");
            refuse(relation.TABLESAMPLE(), "TABLESAMPLE");
            return aliased(named(relation.qualifiedName()), relation.alias());
        }
        if (tree instanceof DerivedTableContext derived) {
            refuse(derived.LATERAL(), "LATERAL");
            return aliased(new FromItem.Derived(read(derived.query()), position(tree)), derived.alias());
        }
        if (tree instanceof NestedJoinContext nested) {
            return aliased(from(nested.fromItem()), nested.alias());
        }
        String function = ((TableFunctionContext) tree).call(0).functionName().getText();
        throw Refusals.unsupported("the table function " + function, tree);
    }

    private FromItem join(FromItemContext tree) {
        int position = position(tree.getChild(1));
        if (tree instanceof CrossJoinContext join) {
            return new FromItem.Joined(
                    from(join.fromItem()), from(join.fromPrimary()), null, List.of(), false, position);
        }
        if (tree instanceof NaturalJoinContext join) {
            refuseOuter(join.joinKind());
            return new FromItem.Joined(
                    from(join.fromItem()), from(join.fromPrimary()), null, List.of(), true, position);
        }
        QualifiedJoinContext join = (QualifiedJoinContext) tree;
        refuseOuter(join.joinKind());
        refuse(join.AS(), "an alias for JOIN USING");
        return new FromItem.Joined(
                from(join.fromItem(0)),
                from(join.fromItem(1)),
                terms.optional(join.expression()),
                Trees.names(join.nameList()),
                false,
                position);
    }

    private static void refuseOuter(@Nullable JoinKindContext kind) {
        if (kind != null && kind.INNER() == null) {
            throw Refusals.unsupported(Trees.upper(kind.getStart()) + " JOIN", kind);
        }
    }

    private static FromItem named(QualifiedNameContext name) {
        return new FromItem.Named(Trees.parts(name), position(name));
    }

    private static FromItem aliased(FromItem item, @Nullable AliasContext alias) {
        return alias == null
                ? item
                : new FromItem.Aliased(
                        item, alias.name().getText(), Trees.names(alias.nameList()), position(alias.name()));
    }
}
