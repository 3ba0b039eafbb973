package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Refusals.refuse;
import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.sql.parse.SqlParser.AtTimeZoneContext;
import dev.freshet.sql.parse.SqlParser.BetweenContext;
import dev.freshet.sql.parse.SqlParser.CollateContext;
import dev.freshet.sql.parse.SqlParser.ComparisonContext;
import dev.freshet.sql.parse.SqlParser.DistinctFromContext;
import dev.freshet.sql.parse.SqlParser.ExpressionContext;
import dev.freshet.sql.parse.SqlParser.ExpressionsContext;
import dev.freshet.sql.parse.SqlParser.InContext;
import dev.freshet.sql.parse.SqlParser.InfixContext;
import dev.freshet.sql.parse.SqlParser.IsContext;
import dev.freshet.sql.parse.SqlParser.LikeContext;
import dev.freshet.sql.parse.SqlParser.LogicContext;
import dev.freshet.sql.parse.SqlParser.NotContext;
import dev.freshet.sql.parse.SqlParser.OperandContext;
import dev.freshet.sql.parse.SqlParser.OrderByContext;
import dev.freshet.sql.parse.SqlParser.OverlapsContext;
import dev.freshet.sql.parse.SqlParser.PlainContext;
import dev.freshet.sql.parse.SqlParser.PostfixCastContext;
import dev.freshet.sql.parse.SqlParser.PrefixContext;
import dev.freshet.sql.parse.SqlParser.QuantifiedComparisonContext;
import dev.freshet.sql.parse.SqlParser.QuantifiedContext;
import dev.freshet.sql.parse.SqlParser.QueryContext;
import dev.freshet.sql.parse.SqlParser.SortKeyContext;
import dev.freshet.sql.parse.SqlParser.SubscriptContext;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads an expression's operators from its parse tree, and leaves their operands to {@link PrimaryReader}. */
final class TermReader extends SqlParserBaseVisitor<Term> {
    /** The collations that sort by code point, as all text here does. */
    private static final Set<String> COLLATIONS = Set.of("C", "POSIX", "ucs_basic", "pg_c_utf8", "default");

    private final Depth depth;
    private final QueryReader queries;
    private final PrimaryReader primaries = new PrimaryReader(this);

    TermReader(Depth depth, QueryReader queries) {
        this.depth = depth;
        this.queries = queries;
    }

    @Override
    public Term visit(ParseTree tree) {
        return depth.within(tree, () -> tree.accept(this));
    }

    @Nullable
    Term optional(@Nullable ParseTree tree) {
        return tree == null ? null : visit(tree);
    }

    List<Term> all(List<? extends ParseTree> trees) {
        List<Term> terms = new ArrayList<>();
        for (ParseTree tree : trees) {
            terms.add(visit(tree));
        }
        return List.copyOf(terms);
    }

    List<Term> list(@Nullable ExpressionsContext expressions) {
        return expressions == null ? List.of() : all(expressions.expression());
    }

    Query query(QueryContext tree) {
        return queries.read(tree);
    }

    List<Query.OrderItem> order(@Nullable OrderByContext tree) {
        List<Query.OrderItem> items = new ArrayList<>();
        for (SortKeyContext key : tree == null ? List.<SortKeyContext>of() : tree.sortKey()) {
            String operator = key.COMPARISON() == null ? "" : key.COMPARISON().getText();
            refuse(
                    operator.equals("<") || operator.equals(">") ? null : key.USING(),
                    "ORDER BY ... USING this operator");
            boolean descending = key.DESC() != null || operator.equals(">");
            boolean nullsFirst = key.NULLS() == null ? descending : key.FIRST() != null;
            Term term = visit(key.expression());
            // A row is never NULL itself, and within it NULL is the greatest value.
            flattened(List.of(term))
                    .forEach(field -> items.add(new Query.OrderItem(
                            field, descending, term instanceof Term.Row ? descending : nullsFirst)));
        }
        return List.copyOf(items);
    }

    /** To sort or group by a row is to do so by its fields. */
    static List<Term> flattened(List<Term> keys) {
        return keys.stream()
                .flatMap(key -> key instanceof Term.Row row ? flattened(row.fields()).stream() : Stream.of(key))
                .toList();
    }

    @Override
    public Term visitPlain(PlainContext tree) {
        return tree.value().accept(this);
    }

    @Override
    public Term visitOperand(OperandContext tree) {
        List<SubscriptContext> subscripts = tree.subscript();
        subscripts.forEach(depth::descend);
        Term term = primaries.visit(tree.primary());
        for (SubscriptContext subscript : subscripts) {
            if (term instanceof Term.Slice || (term instanceof Term.Subscript && subscript.COLON() != null)) {
                refuse(tree.subscript(1), "a slice of several dimensions");
            }
            term = subscript.COLON() == null
                    ? new Term.Subscript(term, visit(subscript.lower), position(subscript))
                    : new Term.Slice(term, optional(subscript.lower), optional(subscript.upper), position(subscript));
            depth.ascend();
        }
        return term;
    }

    /** A chain of AND or of OR becomes one flat list, however long it is. */
    @Override
    public Term visitLogic(LogicContext tree) {
        Deque<ExpressionContext> chain = new ArrayDeque<>();
        ExpressionContext left = tree;
        while (left instanceof LogicContext link && link.operator.getType() == tree.operator.getType()) {
            chain.addFirst(link.expression(1));
            left = link.expression(0);
        }
        chain.addFirst(left);
        List<Term> operands = all(List.copyOf(chain));
        return tree.AND() != null ? new Term.And(operands, position(tree)) : new Term.Or(operands, position(tree));
    }

    @Override
    public Term visitNot(NotContext tree) {
        return new Term.Not(visit(tree.expression()), position(tree));
    }

    @Override
    public Term visitComparison(ComparisonContext tree) {
        if (tree.expression(0) instanceof ComparisonContext) {
            throw Refusals.syntax(tree.operator).withHint("Comparisons do not chain. Join them with AND.");
        }
        return new Term.Operator(tree.operator.getText(), all(tree.expression()), position(tree.operator));
    }

    @Override
    public Term visitBetween(BetweenContext tree) {
        Term operand = visit(tree.expression());
        Term low = visit(tree.low);
        Term high = visit(tree.high);
        int position = operatorPosition(tree);
        Term test = between(operand, low, high, position);
        if (tree.SYMMETRIC() != null) {
            test = new Term.Or(List.of(test, between(operand, high, low, position)), position);
        }
        return negatedBy(tree.NOT(), test);
    }

    private static Term between(Term operand, Term from, Term to, int position) {
        return new Term.And(
                List.of(
                        new Term.Operator(">=", List.of(operand, from), position),
                        new Term.Operator("<=", List.of(operand, to), position)),
                position);
    }

    @Override
    public Term visitIn(InContext tree) {
        Term operand = visit(tree.expression());
        int position = operatorPosition(tree);
        return negatedBy(
                tree.NOT(),
                tree.query() != null
                        ? new Term.QuantifiedQuery("=", operand, query(tree.query()), false, position)
                        : new Term.In(operand, list(tree.expressions()), position));
    }

    @Override
    public Term visitLike(LikeContext tree) {

        Term operand = visit(tree.expression());
        Term pattern = visit(tree.pattern);
        if (tree.SIMILAR() != null) {
            List<Term> arguments = tree.escape == null ? List.of(pattern) : List.of(pattern, visit(tree.escape));
            Term regex = new Term.Call("similar_to_escape", arguments, position(tree.SIMILAR()));
            return new Term.Operator(tree.NOT() == null ? "~" : "!~", List.of(operand, regex), operatorPosition(tree));
        }
        if (tree.escape != null) {
            pattern = new Term.Call("like_escape", List.of(pattern, visit(tree.escape)), position(tree.ESCAPE()));
        }
        return new Term.Operator(
                likeSymbol(tree.NOT(), tree.ILIKE()), List.of(operand, pattern), operatorPosition(tree));
    }

    private static String likeSymbol(@Nullable TerminalNode not, @Nullable TerminalNode ilike) {
        return (not == null ? "" : "!") + "~~" + (ilike == null ? "" : "*");
    }

    @Override
    public Term visitQuantifiedComparison(QuantifiedComparisonContext tree) {
        QuantifiedContext right = tree.quantified();

        String symbol = Keywords.isWord(tree.operator) ? likeSymbol(tree.NOT(), tree.ILIKE()) : tree.operator.getText();
        if (right.query() != null) {
            return new Term.QuantifiedQuery(
                    symbol,
                    visit(tree.expression()),
                    query(right.query()),
                    right.ALL() != null,
                    operatorPosition(tree));
        }
        return new Term.Quantified(
                symbol,
                visit(tree.expression()),
                visit(right.expression()),
                right.ALL() != null,
                operatorPosition(tree));
    }

    @Override
    public Term visitIs(IsContext tree) {
        if (tree.IDENTIFIER() != null) {
            throw Refusals.unsupported("IS " + Trees.upper(tree.test), tree.IS());
        }
        Term.Test test = tree.test == null ? Term.Test.NULL : Term.Test.valueOf(Trees.upper(tree.test));
        TerminalNode not = tree.NOT() != null ? tree.NOT() : tree.NOTNULL();
        Term operand = visit(tree.expression());
        int position = operatorPosition(tree);
        if (test == Term.Test.NULL
                && operand instanceof Term.Row row
                && !row.fields().isEmpty()) {
            // A row with some NULL fields is neither NULL nor NOT NULL.
            return new Term.And(
                    row.fields().stream()
                            .map(field -> negatedBy(not, new Term.Is(field, test, position)))
                            .toList(),
                    position);
        }
        return negatedBy(not, new Term.Is(operand, test, position));
    }

    @Override
    public Term visitDistinctFrom(DistinctFromContext tree) {
        return negatedBy(
                tree.NOT(),
                new Term.DistinctFrom(visit(tree.expression(0)), visit(tree.expression(1)), operatorPosition(tree)));
    }

    @Override
    public Term visitOverlaps(OverlapsContext tree) {
        List<Term> ends = new ArrayList<>();
        for (Term side : all(List.of(tree.expression(), tree.value()))) {
            if (!(side instanceof Term.Row row) || row.fields().size() != 2) {
                throw Refusals.syntax("each side of OVERLAPS must be a pair, as in (start, end)", side.position());
            }
            ends.addAll(row.fields());
        }
        return new Term.Call("overlaps", List.copyOf(ends), operatorPosition(tree));
    }

    @Override
    public Term visitInfix(InfixContext tree) {
        return new Term.Operator(tree.operator.getText(), all(tree.value()), position(tree.operator));
    }

    @Override
    public Term visitPrefix(PrefixContext tree) {
        Term operand = visit(tree.value());
        // The sign is part of the number, so that -2147483648 is an integer.
        if (tree.MINUS() != null && operand instanceof Term.Numeral number) {
            String digits = number.digits();
            return new Term.Numeral(digits.startsWith("-") ? digits.substring(1) : "-" + digits, position(tree));
        }
        return new Term.Operator(tree.operator.getText(), List.of(operand), position(tree));
    }

    @Override
    public Term visitPostfixCast(PostfixCastContext tree) {
        return new Term.Cast(visit(tree.value()), TypeReader.read(tree.typeName()), operatorPosition(tree));
    }

    @Override
    public Term visitAtTimeZone(AtTimeZoneContext tree) {
        Term time = visit(tree.value(0));
        return new Term.Call("timezone", List.of(visit(tree.value(1)), time), operatorPosition(tree));
    }

    @Override
    public Term visitCollate(CollateContext tree) {
        String name = tree.qualifiedName().getStop().getText();
        if (!COLLATIONS.contains(name)) {
            throw Refusals.unsupported("the collation \"" + name + "\"", tree.COLLATE())
                    .withHint("Text always sorts by code point, as with COLLATE \"C\".");
        }
        return new Term.Collated(visit(tree.value()), operatorPosition(tree));
    }

    private static Term negatedBy(@Nullable TerminalNode not, Term term) {
        return not == null ? term : new Term.Not(term, term.position());
    }

    /** Where the operator that follows the first operand starts. */
    private static int operatorPosition(ParseTree tree) {
        return position(tree.getChild(1));
    }
}
