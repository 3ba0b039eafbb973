package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.function.Library.Overload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every scalar function and operator. Where types are optional, an absent one is an untyped literal or parameter. */
public final class Registry {
    private static final Library LIBRARY = new Library();

    static {
        Comparisons.define(LIBRARY);
        Cardinality.define(LIBRARY);
        IntegerFunctions.define(LIBRARY);
        FloatFunctions.define(LIBRARY);
        NumericFunctions.define(LIBRARY);
        DateTimeArithmetic.define(LIBRARY);
        IntervalArithmetic.define(LIBRARY);
        Truncation.define(LIBRARY);
        Extraction.define(LIBRARY);
        TextFunctions.define(LIBRARY);
        Like.define(LIBRARY);
        TextSearch.define(LIBRARY);
        TextShaping.define(LIBRARY);
        Formatting.define(LIBRARY);
        RegexFunctions.define(LIBRARY);
        BinaryFunctions.define(LIBRARY);
        Encodings.define(LIBRARY);
        IntegerMaths.define(LIBRARY);
        FloatMaths.define(LIBRARY);
        NumericMaths.define(LIBRARY);
        Trigonometry.define(LIBRARY);
        NumberFormats.define(LIBRARY);
        JsonFunctions.define(LIBRARY);
        ArrayFunctions.define(LIBRARY);
        ArrayShapes.define(LIBRARY);
        ArraySearch.define(LIBRARY);
        ArrayTexts.define(LIBRARY);
        JsonPaths.define(LIBRARY);
        JsonSearch.define(LIBRARY);
        JsonEdits.define(LIBRARY);
        JsonBuilders.define(LIBRARY);
        ZoneFunctions.define(LIBRARY);
        DateTimeConstructors.define(LIBRARY);
        Periods.define(LIBRARY);
        DateWriter.define(LIBRARY);
        DateReader.define(LIBRARY);
    }

    private Registry() {}

    /** The choice for one call: its arguments are to be cast to {@code argumentTypes}. */
    public record Resolution(Signature signature, List<Type> argumentTypes, Type resultType) {}

    /** The entries that SQL can call. */
    public static List<Definition> definitions() {
        return LIBRARY.definitions().stream()
                .filter(entry -> !entry.signature().name().equals(Cardinality.AT_MOST_ONE))
                .toList();
    }

    public static Kernel kernel(Signature signature, List<Type> argumentTypes) {
        return LIBRARY.definition(signature).implementation().bind(argumentTypes);
    }

    /** Refuses a call whose literals, such as a pattern, ask for what is not supported. Other arguments are absent. */
    public static void checkLiterals(Signature signature, List<Optional<String>> literals) {
        LIBRARY.checkLiterals(signature, literals);
    }

    /** Chooses a function's form, and fails unless exactly one fits best. */
    public static Resolution resolveFunction(String name, List<Optional<Type>> arguments) {
        List<Overload> best = Overloads.best(LIBRARY.overloads(name), arguments);
        if (best.size() == 1) {
            return resolution(best.get(0).definition(), arguments);
        }
        String call = "function " + name + "(" + String.join(", ", names(arguments)) + ")";
        if (LIBRARY.overloads(name).isEmpty()) {
            throw MissingFunctions.refusal(name, call);
        }
        throw best.isEmpty() ? mismatch(call + " does not exist", arguments) : ambiguity(call + " is not unique");
    }

    /** Chooses the form of a prefix or infix operator, and fails unless exactly one fits best. */
    public static Resolution resolveOperator(String symbol, List<Optional<Type>> operands) {
        List<Overload> best = Overloads.bestOperators(LIBRARY.overloads(symbol), operands);
        if (best.size() == 1) {
            return resolution(best.get(0).definition(), operands);
        }
        List<String> words = new ArrayList<>(names(operands));
        words.add(words.size() - 1, symbol);
        String use = String.join(" ", words);
        if (LIBRARY.overloads(symbol).isEmpty()) {
            throw new FreshetException(ErrorCode.UNSUPPORTED, "operator is not supported: " + use);
        }
        throw best.isEmpty()
                ? mismatch("operator does not exist: " + use, operands)
                : ambiguity("operator is not unique: " + use);
    }

    private static Resolution resolution(Definition definition, List<Optional<Type>> arguments) {
        Signature signature = definition.signature();
        Binding binding = Binding.of(signature, arguments).orElseThrow();
        List<Type> types = new ArrayList<>();
        for (int index = 0; index < arguments.size(); index++) {
            Slot slot = signature.slotOf(index);
            types.add(slot == Slot.Polymorphic.ANY ? arguments.get(index).orElse(Type.TEXT) : binding.typeOf(slot));
        }
        // Whatever the implementation refuses is refused now, and not when a view starts.
        definition.implementation().bind(types);
        return new Resolution(signature, List.copyOf(types), binding.typeOf(definition.result()));
    }

    static List<String> names(List<Optional<Type>> types) {
        return types.stream()
                .map(type -> type.map(Types::name).orElse("unknown"))
                .toList();
    }

    static FreshetException mismatch(String detail, List<Optional<Type>> arguments) {
        String hint = arguments.stream()
                .flatMap(Optional::stream)
                .filter(type -> type.kind() == Kind.OTHER)
                .findFirst()
                .map(type -> "Values of type " + type + " are kept as their text only. Cast them to text.")
                .orElse("No form takes these types. You might need to add explicit type casts.");
        return new FreshetException(ErrorCode.TYPE_MISMATCH, detail).withHint(hint);
    }

    static FreshetException ambiguity(String detail) {
        return new FreshetException(ErrorCode.AMBIGUOUS_NAME, detail)
                .withHint("Several forms fit equally well. Add explicit type casts.");
    }
}
