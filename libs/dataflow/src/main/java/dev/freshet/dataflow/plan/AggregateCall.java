package dev.freshet.dataflow.plan;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Operand;
import dev.freshet.dataflow.expression.Typing;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.function.Types;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An aggregate, with arguments that have been cast to the types that it takes. */
public record AggregateCall(AggregateFunction function, List<Expression> arguments) {
    private static final Set<Kind> INTEGERS = EnumSet.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT);
    private static final Set<Kind> NUMBERS =
            EnumSet.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT, Kind.NUMERIC, Kind.REAL, Kind.DOUBLE);
    private static final Set<Kind> WITHOUT_EXTREMES = EnumSet.of(Kind.BOOLEAN, Kind.UUID, Kind.JSONB);
    private static final Set<Kind> STRUCTURES = EnumSet.of(Kind.ARRAY, Kind.JSON, Kind.JSONB);

    /** What one argument must be. It gives the type to cast an operand to, or nothing if the operand does not fit. */
    private interface Parameter {
        Optional<Type> fit(Optional<Type> operand);
    }

    public AggregateCall {
        arguments = List.copyOf(arguments);
    }

    /**
     * Chooses an aggregate's form as PostgreSQL does.
     *
     * @param name one that {@link AggregateFunction#named} knows
     * @param operands none for {@code count(*)}; for an ordered set, the sorted value and then the direct arguments
     * @throws FreshetException if no form takes the operands
     */
    public static AggregateCall resolve(String name, List<Operand> operands) {
        AggregateFunction function = AggregateFunction.named(name).orElseThrow();
        for (List<Parameter> form : forms(function)) {
            List<Type> types = new ArrayList<>();
            for (int index = 0; form.size() == operands.size() && index < form.size(); index++) {
                form.get(index).fit(operands.get(index).type()).ifPresent(types::add);
            }
            if (form.size() == operands.size() && types.size() == form.size()) {
                List<Expression> arguments = new ArrayList<>();
                for (int index = 0; index < types.size(); index++) {
                    arguments.add(Typing.coerce(operands.get(index), types.get(index), name));
                }
                return new AggregateCall(function, arguments);
            }
        }
        throw mismatch(name, operands);
    }

    public Type type() {
        return function.resultType(arguments.stream().map(Expression::type).toList());
    }

    /** The first that fits is chosen. */
    private static List<List<Parameter>> forms(AggregateFunction function) {
        Parameter any = any(type -> true);
        Parameter ordered = any(Types::isOrdered);
        Parameter number = cast(Type.DOUBLE);
        Parameter numbers = cast(Type.arrayOf(Type.DOUBLE));
        return switch (function) {
            case COUNT -> List.of(List.of(), List.of(any));
            case SUM, AVG ->
                List.of(List.of(typed(NUMBERS)), List.of(typed(Set.of(Kind.INTERVAL, Kind.TIME), Type.INTERVAL)));
            case MIN, MAX ->
                List.of(List.of(any(type -> Types.isOrdered(type) && !WITHOUT_EXTREMES.contains(type.kind()))));
            case ANY_VALUE, ARRAY_AGG, JSON_AGG, JSONB_AGG -> List.of(List.of(any));
            case BOOL_AND, BOOL_OR -> List.of(List.of(cast(Type.BOOLEAN)));
            case BIT_AND, BIT_OR, BIT_XOR -> List.of(List.of(typed(INTEGERS)));
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> List.of(List.of(typed(NUMBERS)), List.of(number));
            case STRING_AGG ->
                List.of(List.of(cast(Type.TEXT), cast(Type.TEXT)), List.of(cast(Type.BYTEA), cast(Type.BYTEA)));
            case JSON_OBJECT_AGG, JSONB_OBJECT_AGG ->
                List.of(List.of(any(type -> !STRUCTURES.contains(type.kind())), any));
            case PERCENTILE_CONT ->
                List.of(
                        List.of(number, number),
                        List.of(number, numbers),
                        List.of(cast(Type.INTERVAL), number),
                        List.of(cast(Type.INTERVAL), numbers));
            case PERCENTILE_DISC ->
                List.of(
                        List.of(ordered, number),
                        List.of(any(type -> Types.isOrdered(type) && type.kind() != Kind.ARRAY), numbers));
            case MODE -> List.of(List.of(ordered));
            // The regressions.
            default -> List.of(List.of(number, number));
        };
    }

    /** Takes a value as it is, and an untyped one as text. */
    private static Parameter any(Predicate<Type> test) {
        return operand -> Optional.of(operand.orElse(Type.TEXT)).filter(test);
    }

    /** Takes a value of one of some kinds as it is. An untyped one could be of any of them, and so does not fit. */
    private static Parameter typed(Set<Kind> kinds) {
        return operand -> operand.filter(type -> kinds.contains(type.kind()));
    }

    private static Parameter typed(Set<Kind> kinds, Type target) {
        return operand -> typed(kinds).fit(operand).map(type -> target);
    }

    private static Parameter cast(Type target) {
        return operand ->
                Optional.of(target).filter(type -> Casts.allows(operand.orElse(type), type, Casts.Context.IMPLICIT));
    }

    private static FreshetException mismatch(String name, List<Operand> operands) {
        String call = operands.stream()
                .map(operand -> operand.type().map(Types::name).orElse("unknown"))
                .collect(Collectors.joining(", ", "function " + name + "(", ")"));
        return new FreshetException(ErrorCode.TYPE_MISMATCH, call + " does not exist")
                .withHint("Give " + name + " the arguments that it takes, with casts if need be.");
    }
}
