package dev.freshet.dataflow.expression;

import java.util.Map;

/** The names of the six operators that compare two values in their type's order. */
public final class ComparisonSymbols {
    private static final Map<String, String> MIRRORED =
            Map.of("=", "=", "<>", "<>", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

    private ComparisonSymbols() {}

    public static boolean contains(String name) {
        return MIRRORED.containsKey(name);
    }

    /** The symbol that says the same of the operands in the other order. Any other name stays as it is. */
    public static String mirrored(String symbol) {
        return MIRRORED.getOrDefault(symbol, symbol);
    }
}
