package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Refusals.refuse;
import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.sql.parse.SqlParser.AliasContext;
import dev.freshet.sql.parse.SqlParser.CrossJoinContext;
import dev.freshet.sql.parse.SqlParser.DerivedTableContext;
import dev.freshet.sql.parse.SqlParser.FromItemContext;
import dev.freshet.sql.parse.SqlParser.FromPrimaryContext;
import dev.freshet.sql.parse.SqlParser.JoinKindContext;
import dev.freshet.sql.parse.SqlParser.NaturalJoinContext;
import dev.freshet.sql.parse.SqlParser.NestedJoinContext;
import dev.freshet.sql.parse.SqlParser.QualifiedJoinContext;
import dev.freshet.sql.parse.SqlParser.QualifiedNameContext;
import dev.freshet.sql.parse.SqlParser.RelationContext;
import dev.freshet.sql.parse.SqlParser.SingleItemContext;
import dev.freshet.sql.parse.SqlParser.TableFunctionContext;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the items of a FROM clause. */
final class FromReader {
    private final Depth depth;
    private final QueryReader queries;
    private final TermReader terms;

    FromReader(Depth depth, QueryReader queries, TermReader terms) {
        this.depth = depth;
        this.queries = queries;
        this.terms = terms;
    }

    List<FromItem> all(List<FromItemContext> trees) {
        List<FromItem> items = new ArrayList<>();
        for (FromItemContext tree : trees) {
            items.add(item(tree));
        }
        return List.copyOf(items);
    }

    FromItem named(QualifiedNameContext name) {
        List<String> parts = Trees.parts(name);
        if (parts.size() == 1) {
            queries.countReference(parts.get(0));
        }
        return new FromItem.Named(parts, position(name));
    }

    private FromItem item(FromItemContext tree) {
        return depth.within(
                tree, () -> tree instanceof SingleItemContext item ? primary(item.fromPrimary()) : join(tree));
    }

    private FromItem primary(FromPrimaryContext tree) {
        if (tree instanceof RelationContext relation) {
            refuse(relation.ONLY(), "ONLY");
            refuse(relation.TABLESAMPLE(), "TABLESAMPLE");
            return aliased(named(relation.qualifiedName()), relation.alias());
        }
        if (tree instanceof DerivedTableContext derived) {
            return aliased(
                    new FromItem.Derived(queries.read(derived.query()), derived.LATERAL() != null, position(tree)),
                    derived.alias());
        }
        if (tree instanceof NestedJoinContext nested) {
            return aliased(item(nested.fromItem()), nested.alias());
        }
        TableFunctionContext functions = (TableFunctionContext) tree;
        refuse(functions.columnDefinitions(), "a column definition list");
        List<Term.Call> calls =
                functions.call().stream().map(new CallReader(terms)::read).toList();
        return aliased(
                new FromItem.Functions(calls, functions.ORDINALITY() != null, position(tree)), functions.alias());
    }

    private FromItem join(FromItemContext tree) {
        int position = position(tree.getChild(1));
        if (tree instanceof CrossJoinContext join) {
            return new FromItem.Joined(
                    item(join.fromItem()),
                    primary(join.fromPrimary()),
                    FromItem.Side.NEITHER,
                    null,
                    null,
                    false,
                    position);
        }
        if (tree instanceof NaturalJoinContext join) {
            return new FromItem.Joined(
                    item(join.fromItem()),
                    primary(join.fromPrimary()),
                    kept(join.joinKind()),
                    null,
                    null,
                    true,
                    position);
        }
        QualifiedJoinContext join = (QualifiedJoinContext) tree;
        FromItem.Using using = join.USING() == null
                ? null
                : new FromItem.Using(
                        Trees.names(join.nameList()),
                        join.name() == null ? null : join.name().getText());
        return new FromItem.Joined(
                item(join.fromItem(0)),
                item(join.fromItem(1)),
                kept(join.joinKind()),
                terms.optional(join.expression()),
                using,
                false,
                position);
    }

    private static FromItem.Side kept(@Nullable JoinKindContext kind) {
        return switch (kind == null ? SqlParser.INNER : kind.getStart().getType()) {
            case SqlParser.LEFT -> FromItem.Side.LEFT;
            case SqlParser.RIGHT -> FromItem.Side.RIGHT;
            case SqlParser.FULL -> FromItem.Side.BOTH;
            default -> FromItem.Side.NEITHER;
        };
    }

    private static FromItem aliased(FromItem item, @Nullable AliasContext alias) {
        return alias == null
                ? item
                : new FromItem.Aliased(
                        item, alias.name().getText(), Trees.names(alias.nameList()), position(alias.name()));
    }
}
