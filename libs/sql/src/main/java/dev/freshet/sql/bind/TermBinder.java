package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.plan.AggregateFunction;
import dev.freshet.sql.syntax.Term;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns terms into typed expressions over one scope. */
final class TermBinder {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?0{0,64}[0-9]{1,19}");
    private static final Set<String> OTHER_AGGREGATES = Set.of("""
            any_value array_agg bit_and bit_or bit_xor bool_and bool_or corr covar_pop covar_samp every json_agg
            json_object_agg jsonb_agg jsonb_object_agg stddev stddev_pop stddev_samp string_agg var_pop var_samp
            variance""".split("\\s"));

    /** What a clause does with the aggregates and the columns in it. */
    interface Clause {
        Expression aggregate(Term.Call call);

        Expression column(Expression value, String name, int position);
    }

    private final Context context;
    private final Scope scope;
    private final Clause clause;

    TermBinder(Context context, Scope scope, Clause clause) {
        this.context = context;
        this.scope = scope;
        this.clause = clause;
    }

    /** A binder for a clause that sees one row at a time. */
    static TermBinder perRow(Context context, Scope scope, String clauseName) {
        return new TermBinder(context, scope, new Clause() {
            @Override
            public Expression aggregate(Term.Call call) {
                throw Problems.invalid(call.position(), "aggregate functions are not allowed in " + clauseName);
            }

            @Override
            public Expression column(Expression value, String name, int position) {
                return value;
            }
        });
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
            return Operand.untyped(
                    type -> Problems.locating(term.position(), () -> Constants.parse(type, literal.text())));
        }
        if (term instanceof Term.Placeholder parameter) {
            return context.parameters().use(parameter);
        }
        return Operand.of(Problems.locating(term.position(), () -> typed(term)));
    }

    private Expression typed(Term term) {
        if (term instanceof Term.ColumnName column) {
            return clause.column(scope.resolve(column), Scope.spelling(column), column.position());
        } else if (term instanceof Term.Numeral number) {
            return number(number.digits());
        } else if (term instanceof Term.Truth truth) {
            return truth.value() ? Expression.TRUE : Expression.FALSE;
        } else if (term instanceof Term.Call call) {
            return call(call);
        } else if (term instanceof Term.Operator operator) {
            return Typing.operator(
                    operator.symbol(), operands(operator.operands()).toArray(Operand[]::new));
        } else if (term instanceof Term.Cast cast) {
            return cast(cast.operand(), context.type(cast.type(), cast.position()));
        } else if (term instanceof Term.Case choice) {
            return choice(choice);
        } else if (term instanceof Term.And and) {
            return new Expression.And(conditions(and.operands(), "AND"));
        } else if (term instanceof Term.Or or) {
            return new Expression.Or(conditions(or.operands(), "OR"));
        } else if (term instanceof Term.Not not) {
            return new Expression.Not(condition(not.operand(), "NOT"));
        } else if (term instanceof Term.Is is) {
            return test(is);
        } else if (term instanceof Term.DistinctFrom distinct) {
            return Typing.distinct(operand(distinct.left()), operand(distinct.right()));
        } else if (term instanceof Term.In in) {
            return in(in);
        } else if (term instanceof Term.Quantified test) {
            return Typing.quantified(test.symbol(), operand(test.operand()), operand(test.array()), test.all());
        } else if (term instanceof Term.ArrayOf array) {
            return Typing.array(operands(array.elements()));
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

    private Expression call(Term.Call call) {
        String name = call.name();
        if (AggregateFunction.named(name).isPresent()) {
            return clause.aggregate(call);
        }
        if (OTHER_AGGREGATES.contains(name)) {
            throw Problems.at(call.position(), ErrorCode.UNSUPPORTED, "the aggregate " + name + " is not supported");
        }
        if (call.star()) {
            throw Problems.invalid(call.position(), name + "(*) specified, but " + name + " is not an aggregate");
        }
        List<Operand> arguments = operands(call.arguments());
        if (arguments.isEmpty()) {
            return Typing.call(name, arguments);
        }
        return switch (name) {
            case "coalesce" -> Typing.coalesce(arguments);
            case "greatest", "least" -> Typing.extreme(name.equals("greatest"), arguments);
            case "nullif" ->
                arguments.size() == 2
                        ? Typing.nullIf(arguments.get(0), arguments.get(1))
                        : Typing.call(name, arguments);
            default -> Typing.call(name, arguments);
        };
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
            case TRUE -> orFalse(condition(operand, "IS TRUE"));
            case FALSE -> orFalse(new Expression.Not(condition(operand, "IS FALSE")));
        };
    }

    private static Expression orFalse(Expression condition) {
        return new Expression.Coalesce(List.of(condition, Expression.FALSE), Type.BOOLEAN);
    }

    private Expression in(Term.In in) {
        Expression test = Typing.in(operand(in.operand()), operands(in.candidates()));
        if (test instanceof Expression.Or) {
            Expressions.walk(test, part -> context.countExpressionPart(in));
        }
        return test;
    }

    private List<Operand> operands(List<Term> terms) {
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
