package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Refusals.refuse;
import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.sql.parse.SqlParser.ArrayContext;
import dev.freshet.sql.parse.SqlParser.CaseArmContext;
import dev.freshet.sql.parse.SqlParser.CastContext;
import dev.freshet.sql.parse.SqlParser.ColumnNameContext;
import dev.freshet.sql.parse.SqlParser.ConditionalContext;
import dev.freshet.sql.parse.SqlParser.ExistsContext;
import dev.freshet.sql.parse.SqlParser.ExtractContext;
import dev.freshet.sql.parse.SqlParser.FunctionCallContext;
import dev.freshet.sql.parse.SqlParser.GroupingContext;
import dev.freshet.sql.parse.SqlParser.IntervalFieldsContext;
import dev.freshet.sql.parse.SqlParser.LiteralContext;
import dev.freshet.sql.parse.SqlParser.OverlayContext;
import dev.freshet.sql.parse.SqlParser.ParameterContext;
import dev.freshet.sql.parse.SqlParser.ParenthesizedContext;
import dev.freshet.sql.parse.SqlParser.PositionContext;
import dev.freshet.sql.parse.SqlParser.RowContext;
import dev.freshet.sql.parse.SqlParser.SessionValueContext;
import dev.freshet.sql.parse.SqlParser.SubqueryContext;
import dev.freshet.sql.parse.SqlParser.SubstringContext;
import dev.freshet.sql.parse.SqlParser.TrimContext;
import dev.freshet.sql.parse.SqlParser.TypedLiteralContext;
import dev.freshet.sql.syntax.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;

/** Reads what operators apply to: literals, names, calls, and the forms with a syntax of their own. */
final class PrimaryReader extends SqlParserBaseVisitor<Term> {
    private static final int MAX_PARAMETER = 65_535;
    private static final BigInteger MAX_TIME_PRECISION = BigInteger.valueOf(6);
    private static final Pattern WHOLE_NUMBER = Pattern.compile(" *[+-]?[0-9]+ *");

    private final TermReader terms;

    PrimaryReader(TermReader terms) {
        this.terms = terms;
    }

    @Override
    public Term visitLiteral(LiteralContext tree) {
        Token token = tree.getStart();
        return switch (token.getType()) {
            case SqlParser.NULL -> new Term.Untyped(null, position(token));
            case SqlParser.STRING -> new Term.Untyped(token.getText(), position(token));
            case SqlParser.TRUE, SqlParser.FALSE -> new Term.Truth(tree.TRUE() != null, position(token));
            default -> new Term.Numeral(token.getText(), position(token));
        };
    }

    @Override
    public Term visitParameter(ParameterContext tree) {
        String digits = tree.getText().substring(1);
        int number = digits.length() > 9 ? 0 : Integer.parseInt(digits);
        if (number < 1 || number > MAX_PARAMETER) {
            throw Refusals.invalid("parameters are numbered from $1 to $" + MAX_PARAMETER, position(tree));
        }
        return new Term.Placeholder(number, position(tree));
    }

    @Override
    public Term visitTypedLiteral(TypedLiteralContext tree) {
        String text = tree.STRING().getText();
        Type type = TypeReader.readForLiteral(tree.simpleType());
        IntervalFieldsContext unit = tree.intervalFields();
        if (unit != null) {
            if (!type.equals(Type.INTERVAL)) {
                throw Refusals.syntax(unit.getStart());
            }
            if (unit.getStart() != unit.getStop() || !WHOLE_NUMBER.matcher(text).matches()) {
                throw Refusals.unsupported("an interval's fields after anything but a whole number", unit)
                        .withHint("Put the units in the string, as in interval '1 day 2 hours'.");
            }
            text += " " + unit.getText();
        }
        return new Term.Cast(new Term.Untyped(text, position(tree.STRING())), type, position(tree));
    }

    @Override
    public Term visitColumnName(ColumnNameContext tree) {
        List<String> parts = Trees.parts(tree.qualifiedName());
        int last = parts.size() - 1;
        return tree.STAR() != null
                ? new Term.Star(parts, position(tree))
                : new Term.ColumnName(parts.subList(0, last), parts.get(last), position(tree));
    }

    @Override
    public Term visitFunctionCall(FunctionCallContext tree) {
        return new CallReader(terms).read(tree);
    }

    @Override
    public Term visitParenthesized(ParenthesizedContext tree) {
        refuse(tree.DOT(0), "selecting a field of a row");
        List<Term> fields = terms.list(tree.expressions());
        return fields.size() == 1 ? fields.get(0) : new Term.Row(fields, position(tree));
    }

    @Override
    public Term visitConditional(ConditionalContext tree) {
        Term operand = terms.optional(tree.operand);
        List<Term.Arm> arms = new ArrayList<>();
        for (CaseArmContext arm : tree.caseArm()) {
            arms.add(new Term.Arm(terms.visit(arm.expression(0)), terms.visit(arm.expression(1))));
        }
        return new Term.Case(operand, List.copyOf(arms), terms.optional(tree.otherwise), position(tree));
    }

    @Override
    public Term visitCast(CastContext tree) {
        return new Term.Cast(terms.visit(tree.expression()), TypeReader.read(tree.typeName()), position(tree));
    }

    @Override
    public Term visitArray(ArrayContext tree) {
        if (tree.query() != null) {
            return new Term.ArrayOfQuery(terms.query(tree.query()), position(tree));
        }
        refuse(tree.arrayElements().arrayElements(0), "a multidimensional ARRAY");
        return new Term.ArrayOf(terms.list(tree.arrayElements().expressions()), position(tree));
    }

    @Override
    public Term visitExtract(ExtractContext tree) {
        ParseTree field = tree.name() != null ? tree.name() : tree.STRING();
        Term name = new Term.Untyped(field.getText(), position(field));
        return call("extract", tree, List.of(name, terms.visit(tree.expression())));
    }

    @Override
    public Term visitPosition(PositionContext tree) {
        return call("position", tree, terms.all(List.of(tree.value(1), tree.value(0))));
    }

    @Override
    public Term visitSubstring(SubstringContext tree) {
        List<Term> arguments = new ArrayList<>();
        arguments.add(terms.visit(tree.expression(0)));
        arguments.addAll(terms.list(tree.expressions()));
        if (tree.expressions() == null) {
            arguments.add(tree.from == null ? new Term.Numeral("1", position(tree)) : terms.visit(tree.from));
        }
        if (tree.length != null) {
            arguments.add(terms.visit(tree.length));
        }
        return call("substring", tree, arguments);
    }

    @Override
    public Term visitOverlay(OverlayContext tree) {
        return call("overlay", tree, concat(terms.all(tree.expression()), terms.list(tree.expressions())));
    }

    @Override
    public Term visitTrim(TrimContext tree) {
        String side = tree.TRAILING() != null ? "rtrim" : "btrim";
        List<Term> first = tree.expression() == null ? List.of() : List.of(terms.visit(tree.expression()));
        List<Term> rest = terms.list(tree.expressions());
        return call(
                tree.LEADING() != null ? "ltrim" : side,
                tree,
                tree.FROM() != null ? concat(rest, first) : concat(first, rest));
    }

    @Override
    public Term visitSubquery(SubqueryContext tree) {
        return new Term.Subquery(terms.query(tree.query()), position(tree));
    }

    @Override
    public Term visitExists(ExistsContext tree) {
        return new Term.Exists(terms.query(tree.query()), position(tree));
    }

    @Override
    public Term visitRow(RowContext tree) {
        return new Term.Row(terms.list(tree.expressions()), position(tree));
    }

    @Override
    public Term visitGrouping(GroupingContext tree) {
        return new Term.Grouping(terms.list(tree.expressions()), position(tree));
    }

    @Override
    public Term visitSessionValue(SessionValueContext tree) {
        Kind kind = switch (tree.getStart().getType()) {
            case SqlParser.CURRENT_TIMESTAMP -> Kind.TIMESTAMPTZ;
            case SqlParser.LOCALTIMESTAMP -> Kind.TIMESTAMP;
            case SqlParser.LOCALTIME -> Kind.TIME;
            case SqlParser.CURRENT_DATE -> Kind.DATE;
            default -> throw Refusals.unsupported(Trees.upper(tree.getStart()), tree);
        };
        Type type = tree.INTEGER() == null
                ? Type.of(kind)
                : Type.of(
                        kind,
                        new BigInteger(tree.INTEGER().getText())
                                .min(MAX_TIME_PRECISION)
                                .intValue());
        return new Term.Clock(tree.getStart().getText(), type, position(tree));
    }

    private static List<Term> concat(List<Term> first, List<Term> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static Term call(String name, ParseTree tree, List<Term> arguments) {
        return new Term.Call(name, List.copyOf(arguments), position(tree));
    }
}
