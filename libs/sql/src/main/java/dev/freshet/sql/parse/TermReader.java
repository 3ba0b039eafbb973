package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Refusals.refuse;
import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.sql.parse.SqlParser.AtTimeZoneContext;
import dev.freshet.sql.parse.SqlParser.BetweenContext;
import dev.freshet.sql.parse.SqlParser.CollateContext;
import dev.freshet.sql.parse.SqlParser.ComparisonContext;
import dev.freshet.sql.parse.SqlParser.DistinctFromContext;
import dev.freshet.sql.parse.SqlParser.ExpressionContext;
import dev.freshet.sql.parse.SqlParser.InContext;
import dev.freshet.sql.parse.SqlParser.InfixContext;
import dev.freshet.sql.parse.SqlParser.IsContext;
import dev.freshet.sql.parse.SqlParser.LikeContext;
import dev.freshet.sql.parse.SqlParser.LogicContext;
import dev.freshet.sql.parse.SqlParser.NotContext;
import dev.freshet.sql.parse.SqlParser.OperandContext;
import dev.freshet.sql.parse.SqlParser.OverlapsContext;
import dev.freshet.sql.parse.SqlParser.PlainContext;
import dev.freshet.sql.parse.SqlParser.PostfixCastContext;
import dev.freshet.sql.parse.SqlParser.PrefixContext;
import dev.freshet.sql.parse.SqlParser.QuantifiedComparisonContext;
import dev.freshet.sql.parse.SqlParser.QuantifiedContext;
import dev.freshet.sql.syntax.Term;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads an expression's operators from its parse tree, and leaves their operands to {@link PrimaryReader}. */
final class TermReader extends SqlParserBaseVisitor<Term> {
    private final Depth depth;
    private final PrimaryReader primaries = new PrimaryReader(this);

    TermReader(Depth depth) {
        this.depth = depth;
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

    @Override
    public Term visitPlain(PlainContext tree) {
        return tree.value().accept(this);
    }

    @Override
    public Term visitOperand(OperandContext tree) {
        refuse(tree.subscript(0), "a subscript");
        return primaries.visit(tree.primary());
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
        refuse(tree.query(), "IN with a subquery");
        Term operand = visit(tree.expression());
        return negatedBy(
                tree.NOT(), new Term.In(operand, all(tree.expressions().expression()), operatorPosition(tree)));
    }

    @Override
    public Term visitLike(LikeContext tree) {
        refuse(tree.SIMILAR(), "SIMILAR TO");
        Term operand = visit(tree.expression());
        Term pattern = visit(tree.pattern);
        if (tree.escape != null) {
            pattern =
                    new Term.Call("like_escape", List.of(pattern, visit(tree.escape)), false, position(tree.ESCAPE()));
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
        refuse(right.query(), Trees.upper(right.getStart()) + " with a subquery");
        String symbol = Keywords.isWord(tree.operator) ? likeSymbol(tree.NOT(), tree.ILIKE()) : tree.operator.getText();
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
        Term is = new Term.Is(visit(tree.expression()), test, operatorPosition(tree));
        return negatedBy(tree.NOT() != null ? tree.NOT() : tree.NOTNULL(), is);
    }

    @Override
    public Term visitDistinctFrom(DistinctFromContext tree) {
        return negatedBy(
                tree.NOT(),
                new Term.DistinctFrom(visit(tree.expression(0)), visit(tree.expression(1)), operatorPosition(tree)));
    }

    @Override
    public Term visitOverlaps(OverlapsContext tree) {
        throw Refusals.unsupported("OVERLAPS", tree.OVERLAPS());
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
        return new Term.Call("timezone", List.of(visit(tree.value(1)), time), false, operatorPosition(tree));
    }

    @Override
    public Term visitCollate(CollateContext tree) {
        throw Refusals.unsupported("COLLATE", tree.COLLATE()).withHint("Text always sorts by code point.");
    }

    private static Term negatedBy(@Nullable TerminalNode not, Term term) {
        return not == null ? term : new Term.Not(term, term.position());
    }

    /** Where the operator that follows the first operand starts. */
    private static int operatorPosition(ParseTree tree) {
        return position(tree.getChild(1));
    }
}
