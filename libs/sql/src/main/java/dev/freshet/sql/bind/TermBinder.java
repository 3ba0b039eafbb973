package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Types;
import dev.freshet.sql.syntax.Query;
import dev.freshet.sql.syntax.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Turns terms into typed expressions over one scope. */
final class TermBinder {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?0{0,64}[0-9]{1,19}");

    private final Environment environment;
    private final Context context;
    private final Scope scope;
    private final Clause clause;

    TermBinder(Environment environment, Scope scope, Clause clause) {
        this.environment = environment;
        this.context = environment.context();
        this.scope = scope;
        this.clause = clause;
    }

    Environment environment() {
        return environment;
    }

    Context context() {
        return context;
    }

    Scope scope() {
        return scope;
    }

    Clause clause() {
        return clause;
    }

    /** A binder of the same names in another place. */
    TermBinder in(Clause other) {
        return new TermBinder(environment, scope, other);
    }

    static Operand untyped(Term.Untyped literal) {
        return Operand.untyped(
                type -> Problems.locating(literal.position(), () -> Constants.parse(type, literal.text())));
    }

    /** A value of the type that a construct needs, as a literal if it is constant. */
    Expression folded(Term term, Type type, String construct) {
        return Problems.locating(term.position(), () -> {
            Expression value = Typing.coerce(operand(term), type, construct);
            if (Constants.isConstant(value)) {
                // Folding would leave an error for a row to meet.
                Constants.evaluate(value);
            }
            return Constants.fold(value);
        });
    }

    Expression.Literal constant(Term term, Type type, String construct) {
        if (folded(term, type, construct) instanceof Expression.Literal literal) {
            return literal;
        }
        throw Problems.unsupported(term.position(), "an argument of " + construct + " that is not a constant");
    }

    List<Sorted> order(List<Query.OrderItem> items) {
        List<Sorted> keys = new ArrayList<>();
        for (Query.OrderItem item : items) {
            Expression value = value(item.term());
            Problems.requireOrdered(value.type(), "ORDER BY", item.term().position());
            keys.add(new Sorted(value, item.descending(), item.nullsFirst()));
        }
        return keys;
    }

    /** A value of whatever type it has; text, if it has none. */
    Expression value(Term term) {
        return Typing.settle(operand(term));
    }

    Expression condition(Term term, String construct) {
        return Problems.locating(term.position(), () -> Typing.condition(operand(term), construct));
    }

    Operand operand(Term term) {
        context.countExpressionPart(term);
        if (term instanceof Term.Untyped literal) {
            return untyped(literal);
        }
        if (term instanceof Term.Placeholder parameter) {
            return context.parameters().use(parameter);
        }
        return Operand.of(Problems.locating(term.position(), () -> typed(term)));
    }

    private Expression typed(Term term) {
        if (term instanceof Term.ColumnName column) {
            return new NameLookup(this).column(column);
        } else if (term instanceof Term.Numeral number) {
            return number(number.digits());
        } else if (term instanceof Term.Truth truth) {
            return truth.value() ? Expression.TRUE : Expression.FALSE;
        } else if (term instanceof Term.Call call) {
            return new CallBinder(this).bind(call);
        } else if (term instanceof Term.Operator operator) {
            return operator(operator);
        } else if (term instanceof Term.Cast cast) {
            return cast(cast.operand(), context.type(cast.type(), cast.position()));
        } else if (term instanceof Term.Case choice) {
            return in(clause.conditional("CASE")).choice(choice);
        } else if (term instanceof Term.And and) {
            return new Expression.And(conditions(and.operands(), "AND"));
        } else if (term instanceof Term.Or or) {
            return new Expression.Or(conditions(or.operands(), "OR"));
        } else if (term instanceof Term.Not not) {
            return new Expression.Not(condition(not.operand(), "NOT"));
        } else if (term instanceof Term.Is is) {
            return test(is);
        } else if (term instanceof Term.DistinctFrom distinct) {
            return RowComparisons.distinct(fields(distinct.left()), fields(distinct.right()), distinct.position());
        } else if (term instanceof Term.In in) {
            return membership(in);
        } else if (term instanceof Term.Quantified test) {
            return Typing.quantified(test.symbol(), operand(test.operand()), operand(test.array()), test.all());
        } else if (term instanceof Term.ArrayOf array) {
            return Typing.array(operands(array.elements()));
        } else if (term instanceof Term.Subscript subscript) {
            return new Subscripts(this).element(subscript);
        } else if (term instanceof Term.Slice slice) {
            return new Subscripts(this).slice(slice);
        } else if (term instanceof Term.Collated collated) {
            return collated(value(collated.operand()));
        } else if (term instanceof Term.Clock clock) {
            return new CallBinder(this).clock(clock.name(), clock.type(), clock.position());
        } else if (term instanceof Term.Grouping grouping) {
            return new CallBinder(this).grouping(grouping);
        } else if (term instanceof Term.Subquery subquery) {
            return new SubqueryBinder(this, subquery.query(), term.position()).scalar(subquery);
        } else if (term instanceof Term.Exists exists) {
            return new SubqueryBinder(this, exists.query(), term.position()).exists();
        } else if (term instanceof Term.ArrayOfQuery array) {
            return new SubqueryBinder(this, array.query(), term.position()).array();
        } else if (term instanceof Term.QuantifiedQuery test) {
            return new SubqueryBinder(this, test.query(), term.position()).quantified(test);
        }
        throw Scope.wholeRow(term.position());
    }

    /** A whole number has the narrowest of integer and bigint that holds it. Any other is numeric. */
    private static Expression number(String digits) {
        int bits = WHOLE_NUMBER.matcher(digits).matches() ? new BigInteger(digits).bitLength() : Long.SIZE;
        if (bits < Integer.SIZE) {
            return Constants.parse(Type.INTEGER, digits);
        }
        return Constants.parse(bits < Long.SIZE ? Type.BIGINT : Type.NUMERIC, digits);
    }

    private Expression operator(Term.Operator operator) {
        List<Term> sides = operator.operands();
        if (sides.size() == 2 && sides.get(0) instanceof Term.Row row) {
            return sides.get(1) instanceof Term.Subquery subquery
                    ? new SubqueryBinder(this, subquery.query(), operator.position())
                            .comparedWith(operator.symbol(), row)
                    : RowComparisons.compare(operator.symbol(), fields(row), fields(sides.get(1)), operator.position());
        }
        return Typing.operator(operator.symbol(), operands(sides).toArray(Operand[]::new));
    }

    private List<Operand> fields(Term term) {
        return operands(RowComparisons.fields(term));
    }

    private static Expression collated(Expression value) {
        Kind kind = (value.type().kind() == Kind.ARRAY ? value.type().elementType() : value.type()).kind();
        if (kind != Kind.TEXT && kind != Kind.VARCHAR && kind != Kind.CHAR) {
            throw new FreshetException(
                    ErrorCode.TYPE_MISMATCH, "collations are not supported by type " + Types.name(value.type()));
        }
        return value;
    }

    private Expression cast(Term operand, Type type) {
        if (!(operand instanceof Term.ArrayOf array) || type.kind() != Kind.ARRAY) {
            return Typing.cast(operand(operand), type);
        }
        // The cast gives the elements their type, so they need none in common, and there need be none.
        List<Operand> elements = array.elements().stream()
                .map(element -> Operand.of(Typing.cast(operand(element), type.elementType())))
                .toList();
        return Typing.cast(elements.isEmpty() ? Operand.literal("{}") : Operand.of(Typing.array(elements)), type);
    }

    private Expression choice(Term.Case choice) {
        Term subject = choice.operand();
        List<Operand> conditions = new ArrayList<>();
        List<Operand> results = new ArrayList<>();
        for (Term.Arm arm : choice.arms()) {
            conditions.add(
                    Operand.of(subject == null ? condition(arm.when(), "CASE/WHEN") : matches(subject, arm.when())));
            results.add(operand(arm.then()));
        }
        Term otherwise = choice.otherwise();
        return Typing.choice(conditions, results, otherwise == null ? Operand.literal(null) : operand(otherwise));
    }

    private Expression matches(Term subject, Term candidate) {
        Operand left = Operand.of(value(subject));
        return Problems.locating(candidate.position(), () -> Typing.operator("=", left, operand(candidate)));
    }

    private Expression test(Term.Is is) {
        Term operand = is.operand();
        return switch (is.test()) {
            case NULL -> new Expression.IsNull(value(operand));
            case UNKNOWN -> new Expression.IsNull(condition(operand, "IS UNKNOWN"));
            case TRUE -> Formulas.orFalse(condition(operand, "IS TRUE"));
            case FALSE -> Formulas.orFalse(new Expression.Not(condition(operand, "IS FALSE")));
        };
    }

    private Expression membership(Term.In in) {
        if (in.operand() instanceof Term.Row row) {
            return new Expression.Or(in.candidates().stream()
                    .map(candidate -> RowComparisons.compare("=", fields(row), fields(candidate), in.position()))
                    .toList());
        }
        Expression test = Typing.in(operand(in.operand()), operands(in.candidates()));
        if (test instanceof Expression.Or) {
            Expressions.walk(test, part -> context.countExpressionPart(in));
        }
        return test;
    }

    List<Operand> operands(List<Term> terms) {
        List<Operand> operands = new ArrayList<>();
        for (Term term : terms) {
            operands.add(operand(term));
        }
        return operands;
    }

    private List<Expression> conditions(List<Term> terms, String construct) {
        List<Expression> conditions = new ArrayList<>();
        for (Term term : terms) {
            conditions.add(condition(term, construct));
        }
        return conditions;
    }
}
