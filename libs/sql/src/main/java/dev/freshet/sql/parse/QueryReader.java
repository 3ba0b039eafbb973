package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Refusals.refuse;
import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.sql.parse.SqlParser.CommonTableContext;
import dev.freshet.sql.parse.SqlParser.LimitContext;
import dev.freshet.sql.parse.SqlParser.NestedQueryContext;
import dev.freshet.sql.parse.SqlParser.QueryBodyContext;
import dev.freshet.sql.parse.SqlParser.QueryContext;
import dev.freshet.sql.parse.SqlParser.SelectContext;
import dev.freshet.sql.parse.SqlParser.SelectItemContext;
import dev.freshet.sql.parse.SqlParser.SetOperationContext;
import dev.freshet.sql.parse.SqlParser.ValueRowsContext;
import dev.freshet.sql.parse.SqlParser.WholeTableContext;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Reads a query from its parse tree. */
final class QueryReader {
    /** A name from {@code WITH}, and how often it has been read so far. */
    private static final class CommonName {
        final String name;
        int references;

        CommonName(String name) {
            this.name = name;
        }
    }

    private final Depth depth = new Depth();
    private final TermReader terms = new TermReader(depth, this);
    private final FromReader from = new FromReader(depth, this, terms);
    private final Deque<CommonName> commonNames = new ArrayDeque<>();

    TermReader terms() {
        return terms;
    }

    Query read(QueryContext tree) {
        refuse(tree.locking(), "locking rows with FOR UPDATE or FOR SHARE");
        return depth.within(tree, () -> tree.withClause() == null ? ordered(tree) : with(tree));
    }

    /** Notes that a relation was named with no schema, which may mean a table of a {@code WITH} around it. */
    void countReference(String name) {
        commonNames.stream()
                .filter(common -> common.name.equals(name))
                .findFirst()
                .ifPresent(common -> common.references++);
    }

    private Query with(QueryContext tree) {
        boolean recursive = tree.withClause().RECURSIVE() != null;
        List<CommonTableContext> tables = tree.withClause().commonTable();
        Set<String> names = new HashSet<>();
        Deque<Query.CommonTable> definitions = new ArrayDeque<>();
        for (CommonTableContext table : tables) {
            if (!names.add(table.name(0).getText())) {
                throw Refusals.invalid(
                        "WITH query name \"" + table.name(0).getText() + "\" specified more than once",
                        position(table));
            }
            // Each one may come to lie within the next, so each is a level.
            depth.descend(table);
            definitions.push(define(table, recursive));
        }
        Query query = ordered(tree);
        refuseRepeat(tree.withClause(), !query.with().isEmpty(), "WITH");
        Deque<Query.CommonTable> counted = new ArrayDeque<>();
        for (Query.CommonTable table : definitions) {
            depth.ascend();
            counted.push(new Query.CommonTable(
                    table.name(),
                    table.columns(),
                    table.query(),
                    table.recursive(),
                    commonNames.pop().references,
                    table.position()));
        }
        return new Query(List.copyOf(counted), query.body(), query.ordering(), position(tree));
    }

    /** Reads a common table, and leaves its name visible. */
    private Query.CommonTable define(CommonTableContext tree, boolean recursive) {
        refuse(tree.SEARCH(), "SEARCH in a recursive query");
        refuse(tree.CYCLE(), "CYCLE in a recursive query");
        CommonName common = new CommonName(tree.name(0).getText());
        if (recursive) {
            commonNames.push(common);
        }
        Query query = read(tree.query());
        if (!recursive) {
            commonNames.push(common);
        }
        boolean readsItself = common.references > 0;
        common.references = 0;
        return new Query.CommonTable(common.name, Trees.names(tree.nameList()), query, readsItself, 0, position(tree));
    }

    private Query ordered(QueryContext tree) {
        Query query = body(tree.queryBody());
        // In (SELECT ... ORDER BY a) LIMIT 1, both clauses belong to the one query.
        Query.Ordering inner = query.ordering();
        refuseRepeat(tree.orderBy(), !inner.items().isEmpty(), "ORDER BY");
        refuseRepeat(tree.limit(), inner.limit() != null, "LIMIT");
        refuseRepeat(tree.offset(), inner.offset() != null, "OFFSET");
        Query.Ordering ordering = new Query.Ordering(
                tree.orderBy() == null ? inner.items() : terms.order(tree.orderBy()),
                tree.limit() == null ? inner.limit() : limit(tree.limit()),
                tree.offset() == null
                        ? inner.offset()
                        : terms.visit(tree.offset().expression()),
                tree.limit() == null ? inner.withTies() : tree.limit().TIES() != null);
        if (ordering.withTies() && ordering.items().isEmpty()) {
            throw Refusals.syntax("WITH TIES cannot be specified without ORDER BY clause", position(tree.limit()));
        }
        return new Query(query.with(), query.body(), ordering, query.position());
    }

    private static void refuseRepeat(@Nullable ParseTree clause, boolean alreadyThere, String name) {
        if (clause != null && alreadyThere) {
            throw Refusals.syntax("multiple " + name + " clauses not allowed", position(clause));
        }
    }

    private @Nullable Term limit(LimitContext tree) {
        if (tree.FETCH() != null) {
            return tree.value() == null ? new Term.Numeral("1", position(tree)) : terms.visit(tree.value());
        }
        return terms.optional(tree.expression());
    }

    private Query body(QueryBodyContext tree) {
        if (tree instanceof NestedQueryContext nested) {
            return read(nested.query());
        }
        Query.Body body;
        if (tree instanceof SelectContext select) {
            body = select(select);
        } else if (tree instanceof WholeTableContext table) {
            body = Select.everything(List.of(from.named(table.qualifiedName())), position(tree));
        } else if (tree instanceof SetOperationContext operation) {
            body = depth.within(tree, () -> setOperation(operation));
        } else {
            body = new Query.Values(((ValueRowsContext) tree)
                    .expressions().stream().map(terms::list).toList());
        }
        return new Query(body, position(tree));
    }

    /** A chain of UNION, or of UNION ALL, becomes one flat list, however long it is. */
    private Query.Body setOperation(SetOperationContext tree) {
        Deque<QueryBodyContext> chain = new ArrayDeque<>(List.of(tree.queryBody(1)));
        QueryBodyContext left = tree.queryBody(0);
        while (tree.UNION() != null
                && left instanceof SetOperationContext link
                && link.UNION() != null
                && keepsAll(link) == keepsAll(tree)) {
            chain.addFirst(link.queryBody(1));
            left = link.queryBody(0);
        }
        chain.addFirst(left);
        List<Query> operands = new ArrayList<>();
        for (QueryBodyContext operand : chain) {
            operands.add(body(operand));
        }
        return new Query.SetOperation(
                Query.SetOperator.valueOf(Trees.upper(tree.operator)),
                keepsAll(tree),
                List.copyOf(operands),
                position(tree.operator));
    }

    private static boolean keepsAll(SetOperationContext tree) {
        return tree.quantifier() != null && tree.quantifier().ALL() != null;
    }

    private Select select(SelectContext tree) {
        refuse(tree.INTO(), "SELECT INTO");
        if (tree.DISTINCT() != null && tree.selectItem().isEmpty()) {
            throw Refusals.syntax("SELECT DISTINCT needs at least one column", position(tree.DISTINCT()));
        }
        List<Select.Item> items = new ArrayList<>();
        for (SelectItemContext item : tree.selectItem()) {
            items.add(item(item));
        }
        return new Select(
                tree.DISTINCT() != null && tree.ON() == null,
                TermReader.flattened(terms.list(tree.expressions())),
                List.copyOf(items),
                from.all(tree.fromItem()),
                terms.optional(tree.where),
                new GroupingReader(depth, terms).read(tree),
                new WindowReader(terms).named(tree));
    }

    private Select.Item item(SelectItemContext tree) {
        if (tree.STAR() != null) {
            return new Select.Item(new Term.Star(List.of(), position(tree)), null);
        }
        ParseTree alias = tree.label() != null ? tree.label() : tree.name();
        return new Select.Item(terms.visit(tree.expression()), alias == null ? null : alias.getText());
    }
}
