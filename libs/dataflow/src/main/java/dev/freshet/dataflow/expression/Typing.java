package dev.freshet.dataflow.expression;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression.Call;
import dev.freshet.dataflow.expression.Expression.Case;
import dev.freshet.dataflow.expression.Expression.Cast;
import dev.freshet.dataflow.expression.Expression.Coalesce;
import dev.freshet.dataflow.expression.Expression.In;
import dev.freshet.dataflow.expression.Expression.Or;
import dev.freshet.dataflow.expression.Expression.Quantified;
import dev.freshet.dataflow.expression.Expression.When;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.function.Registry;
import dev.freshet.dataflow.function.Registry.Resolution;
import dev.freshet.dataflow.function.TableFunctions;
import dev.freshet.dataflow.function.Types;
import dev.freshet.dataflow.plan.TableCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds expressions by PostgreSQL's rules: it chooses overloads, gives untyped operands their types, and inserts
 * implicit casts. What PostgreSQL refuses is a {@link FreshetException}, to which the caller adds the position.
 */
public final class Typing {
    private Typing() {}

    /** A function by its catalog name: TRIM is {@code btrim}, and EXTRACT takes its field as a first, text argument. */
    public static Expression call(String name, List<Operand> arguments) {
        return apply(Registry.resolveFunction(name, types(arguments)), arguments);
    }

    /** A call of a function for which {@link TableFunctions#exists} is true. */
    public static TableCall tableCall(String name, List<Operand> operands) {
        TableFunctions.Resolution resolution = TableFunctions.resolve(name, types(operands));
        List<Expression> arguments = convertEach(operands, resolution.argumentTypes());
        TableFunctions.checkLiterals(name, literals(arguments));
        return new TableCall(name, arguments, resolution.columns());
    }

    /** A prefix or infix operator. */
    public static Expression operator(String symbol, Operand... operands) {
        List<Operand> arguments = List.of(operands);
        return apply(Registry.resolveOperator(canonical(symbol), types(arguments)), arguments);
    }

    /** {@code CAST(operand AS type)}. */
    public static Expression cast(Operand operand, Type type) {
        Expression value = operand.settle(type);
        if (!Casts.allows(value.type(), type, Casts.Context.EXPLICIT)) {
            throw new FreshetException(
                    ErrorCode.TYPE_MISMATCH,
                    "cannot cast type " + Types.name(value.type()) + " to " + Types.name(type));
        }
        // Only a length tells an explicit cast from an implicit one; otherwise the two must be equal expressions.
        return value.type().equals(type) ? value : new Cast(value, type, !type.equals(type.unconstrained()));
    }

    /** Converts as on assignment, for a {@code construct} such as LIMIT that needs one type. */
    public static Expression coerce(Operand operand, Type type, String construct) {
        Expression value = operand.settle(type);
        if (!Casts.allows(value.type(), type, Casts.Context.ASSIGNMENT)) {
            throw new FreshetException(
                    ErrorCode.TYPE_MISMATCH,
                    "argument of " + construct + " must be type " + Types.name(type) + ", not type "
                            + Types.name(value.type()));
        }
        return convert(Operand.of(value), type);
    }

    /** The boolean that a {@code construct} such as WHERE or AND needs. */
    public static Expression condition(Operand operand, String construct) {
        return coerce(operand, Type.BOOLEAN, construct);
    }

    /** An operand whose context wants no type in particular: if it has none, it is text. */
    public static Expression settle(Operand operand) {
        return operand.settle(Type.TEXT);
    }

    /** A searched CASE. Without an ELSE, {@code otherwise} is the NULL literal. */
    public static Expression choice(List<Operand> conditions, List<Operand> results, Operand otherwise) {
        // ELSE has the first say in the result's type.
        List<Operand> all = new ArrayList<>(results);
        all.add(0, otherwise);
        Type type = common("CASE", all);
        List<When> branches = new ArrayList<>();
        for (int index = 0; index < conditions.size(); index++) {
            branches.add(new When(condition(conditions.get(index), "CASE/WHEN"), convert(results.get(index), type)));
        }
        return new Case(branches, convert(otherwise, type), type);
    }

    public static Expression coalesce(List<Operand> operands) {
        Type type = common("COALESCE", operands);
        return new Coalesce(convertAll(operands, type), type);
    }

    /** GREATEST, or LEAST. */
    public static Expression extreme(boolean greatest, List<Operand> operands) {
        Type type = common(greatest ? "GREATEST" : "LEAST", operands);
        return special(greatest ? "greatest" : "least", convertAll(operands, type), type);
    }

    /** {@code ARRAY[elements]}. */
    public static Expression array(List<Operand> elements) {
        if (elements.isEmpty()) {
            throw new FreshetException(ErrorCode.TYPE_MISMATCH, "cannot determine type of empty array")
                    .withHint("Write it with its type, for example '{}'::integer[].");
        }
        Type type = common("ARRAY", elements);
        if (type.kind() == Kind.ARRAY) {
            return special("array_stack", convertAll(elements, type), type);
        }
        return special("array", convertAll(elements, type), Type.arrayOf(type));
    }

    public static Expression nullIf(Operand value, Operand excluded) {
        List<Expression> sides = equalitySides(value, excluded);
        Type compared = sides.get(0).type();
        Expression result = special("nullif", sides, compared);
        // PostgreSQL compares these without widening the first, so the result keeps its type.
        Type own = value.type().orElse(compared);
        boolean keepsType = switch (compared.kind()) {
            case INTEGER, BIGINT, TIMESTAMP, TIMESTAMPTZ -> true;
            case DOUBLE -> own.kind() == Kind.REAL;
            default -> false;
        };
        return keepsType ? convert(Operand.of(result), own) : result;
    }

    /** {@code left IS DISTINCT FROM right}. */
    public static Expression distinct(Operand left, Operand right) {
        return special("is distinct from", equalitySides(left, right), Type.BOOLEAN);
    }

    /** {@code operand IN (candidates)}. */
    public static Expression in(Operand operand, List<Operand> candidates) {
        // Several candidates that read no column take a type in common with the operand; others are compared singly.
        List<Operand> fixed = new ArrayList<>(List.of(operand));
        candidates.stream().filter(Typing::readsNoColumn).forEach(fixed::add);
        Optional<Type> common = fixed.size() > 2 ? Types.findCommon(knownTypes(fixed)) : Optional.empty();
        Map<Type, List<Call>> byComparedType = new LinkedHashMap<>();
        for (Operand candidate : candidates) {
            Operand typed = common.isPresent() && readsNoColumn(candidate)
                    ? Operand.of(convert(candidate, common.get().unconstrained()))
                    : candidate;
            Call equality = (Call) operator("=", operand, typed);
            byComparedType
                    .computeIfAbsent(equality.arguments().get(0).type(), type -> new ArrayList<>())
                    .add(equality);
        }
        List<Expression> tests =
                byComparedType.values().stream().map(Typing::anyEquality).toList();
        return tests.size() == 1 ? tests.get(0) : new Or(tests);
    }

    /** {@code operand symbol ANY (array)}, or {@code ALL (array)}. */
    public static Expression quantified(String symbol, Operand operand, Operand array, boolean all) {
        if (array.type().filter(type -> type.kind() != Kind.ARRAY).isPresent()) {
            throw new FreshetException(ErrorCode.TYPE_MISMATCH, "op ANY/ALL (array) requires array on right side");
        }
        Resolution operator = Registry.resolveOperator(
                canonical(symbol), List.of(operand.type(), array.type().map(Type::elementType)));
        if (!operator.resultType().equals(Type.BOOLEAN)) {
            throw new FreshetException(
                    ErrorCode.TYPE_MISMATCH, "op ANY/ALL (array) requires operator to yield boolean");
        }
        return new Quantified(
                operator.signature(),
                convert(operand, operator.argumentTypes().get(0)),
                convert(array, Types.arrayOf(operator.argumentTypes().get(1))),
                all);
    }

    /** LIKE, or ILIKE. */
    public static Expression like(Operand value, Operand pattern, @Nullable Operand escape, boolean ignoreCase) {
        Operand escaped = escape == null ? pattern : Operand.of(call("like_escape", List.of(pattern, escape)));
        return operator(ignoreCase ? "~~*" : "~~", value, escaped);
    }

    private static Expression apply(Resolution resolution, List<Operand> operands) {
        List<Expression> arguments = convertEach(operands, resolution.argumentTypes());
        Registry.checkLiterals(resolution.signature(), literals(arguments));
        return new Call(resolution.signature(), arguments, resolution.resultType());
    }

    private static List<Optional<String>> literals(List<Expression> arguments) {
        return arguments.stream()
                .map(argument ->
                        Optional.ofNullable(argument instanceof Expression.Literal literal ? literal.text() : null))
                .toList();
    }

    private static List<Expression> convertEach(List<Operand> operands, List<Type> types) {
        return IntStream.range(0, operands.size())
                .mapToObj(index -> convert(operands.get(index), types.get(index)))
                .toList();
    }

    /** A call that has syntax of its own, and so its own rule for the result's type. */
    private static Expression special(String name, List<Expression> arguments, Type type) {
        List<Operand> operands = arguments.stream().map(Operand::of).toList();
        return new Call(Registry.resolveFunction(name, types(operands)).signature(), arguments, type);
    }

    private static List<Expression> equalitySides(Operand left, Operand right) {
        return ((Call) operator("=", left, right)).arguments();
    }

    private static Expression anyEquality(List<Call> equalities) {
        Call first = equalities.get(0);
        return equalities.size() == 1
                ? first
                : new In(
                        first.arguments().get(0),
                        equalities.stream()
                                .map(equality -> equality.arguments().get(1))
                                .toList());
    }

    private static boolean readsNoColumn(Operand operand) {
        return operand.type().isEmpty() || Expressions.columns(settle(operand)).isEmpty();
    }

    /** Applies a cast that is known to be allowed. A type without modifiers accepts any. */
    private static Expression convert(Operand operand, Type type) {
        Expression value = operand.settle(type);
        return value.type().equals(type) || value.type().unconstrained().equals(type)
                ? value
                : new Cast(value, type, false);
    }

    private static List<Expression> convertAll(List<Operand> operands, Type type) {
        return operands.stream().map(operand -> convert(operand, type)).toList();
    }

    private static Type common(String construct, List<Operand> operands) {
        List<Type> known = knownTypes(operands);
        Type common = Types.common(construct, known);
        return known.size() == operands.size() ? common : common.unconstrained();
    }

    private static List<Type> knownTypes(List<Operand> operands) {
        return operands.stream().flatMap(operand -> operand.type().stream()).toList();
    }

    private static List<Optional<Type>> types(List<Operand> operands) {
        return operands.stream().map(Operand::type).toList();
    }

    private static String canonical(String symbol) {
        return symbol.equals("!=") ? "<>" : symbol;
    }
}
