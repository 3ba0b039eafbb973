package dev.freshet.sql.optimize;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A condition of the form {@code left symbol right}, by which rows can be matched or sought. */
record Comparison(String symbol, Expression left, Expression right) {
    private static final Map<String, String> MIRRORED = Map.of("=", "=", "<", ">", "<=", ">=", ">", "<", ">=", "<=");

    /** The comparison that a condition is. If only one side reads columns, it is the left. */
    static Optional<Comparison> of(Expression condition) {
        if (!(condition instanceof Expression.Call call) || !MIRRORED.containsKey(call.name())) {
            return Optional.empty();
        }
        Comparison written = new Comparison(
                call.name(), call.arguments().get(0), call.arguments().get(1));
        return Optional.of(Expressions.columns(written.left).isEmpty() ? written.mirrored() : written);
    }

    static Optional<Comparison> equality(Expression condition) {
        return of(condition).filter(comparison -> comparison.symbol.equals("="));
    }

    Comparison mirrored() {
        return new Comparison(Objects.requireNonNull(MIRRORED.get(symbol)), /* left= */ right, /* right= */ left);
    }

    /** The column that the left side is, perhaps under casts that keep its values and their order; else -1. */
    int leftColumn() {
        return Expressions.withoutRelabeling(left) instanceof Expression.ColumnRef column ? column.index() : -1;
    }

    int rightColumn() {
        return mirrored().leftColumn();
    }

    /** Whether it compares a column with a value that is the same for every row. */
    boolean boundsColumn() {
        return leftColumn() >= 0 && Expressions.columns(right).isEmpty();
    }

    /** Whether joins and seeks can compare values of two types with no cast. */
    static boolean sameFamily(Type one, Type other) {
        return family(one.kind()) == family(other.kind());
    }

    private static Kind family(Kind kind) {
        return switch (kind) {
            case SMALLINT, INTEGER -> Kind.BIGINT;
            case VARCHAR -> Kind.TEXT;
            default -> kind;
        };
    }
}
