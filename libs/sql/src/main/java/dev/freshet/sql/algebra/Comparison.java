package dev.freshet.sql.algebra;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.ComparisonSymbols;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A condition of the form {@code left symbol right}, by which rows can be matched or sought. */
public record Comparison(String symbol, Expression left, Expression right) {

    private static final Map<String, String> NEGATED =
            Map.of("=", "<>", "<>", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");

    /** The symbol of {@code IS NOT DISTINCT FROM}, which only {@link #match} finds. */
    private static final String SAME = "is not distinct from";

    /** The comparison that a condition is. If only one side reads columns, it is the left. */
    public static Optional<Comparison> of(Expression condition) {
        if (!(condition instanceof Expression.Call call) || !ComparisonSymbols.contains(call.name())) {
            return Optional.empty();
        }
        Comparison written = new Comparison(
                call.name(), call.arguments().get(0), call.arguments().get(1));
        return Optional.of(Expressions.columns(written.left).isEmpty() ? written.mirrored() : written);
    }

    public static Optional<Comparison> equality(Expression condition) {
        return of(condition).filter(comparison -> comparison.symbol.equals("="));
    }

    /** The equality that a condition is, whether or not NULL equals NULL in it. */
    public static Optional<Comparison> match(Expression condition) {
        if (condition instanceof Expression.Not not
                && not.operand() instanceof Expression.Call call
                && call.name().equals("is distinct from")) {
            return Optional.of(new Comparison(
                    SAME, call.arguments().get(0), call.arguments().get(1)));
        }
        return equality(condition);
    }

    public boolean isNullSafe() {
        return symbol.equals(SAME);
    }

    public Expression condition() {
        return isNullSafe() ? Conditions.same(left, right) : Conditions.operator(left, symbol, right);
    }

    public Comparison withLeft(Expression newLeft) {
        return new Comparison(symbol, newLeft, right);
    }

    public Comparison negated() {
        return new Comparison(Objects.requireNonNull(NEGATED.get(symbol)), left, right);
    }

    /** The same comparison, if one side reads only a join's left input and the other only its right; in that order. */
    public Optional<Comparison> across(int leftWidth) {
        return Stream.of(this, mirrored())
                .filter(way -> {
                    BitSet columns = Expressions.columns(way.left);
                    return !columns.isEmpty()
                            && columns.length() <= leftWidth
                            && Expressions.columns(way.right).nextSetBit(0) >= leftWidth;
                })
                .findFirst();
    }

    public Comparison mirrored() {
        return new Comparison(ComparisonSymbols.mirrored(symbol), /* left= */ right, /* right= */ left);
    }

    /** The column that the left side is, perhaps under casts that keep its values and their order; else -1. */
    public int leftColumn() {
        return Expressions.withoutRelabeling(left) instanceof Expression.ColumnRef column ? column.index() : -1;
    }

    public int rightColumn() {
        return mirrored().leftColumn();
    }

    /** Whether it compares a column with a value that is the same for every row. */
    public boolean boundsColumn() {
        return leftColumn() >= 0 && Expressions.columns(right).isEmpty();
    }

    /** Whether joins and seeks can compare values of two types with no cast. */
    public static boolean sameFamily(Type one, Type other) {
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
