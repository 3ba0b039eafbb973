package dev.freshet.sql.export;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.model.command.SqlText;
import dev.freshet.model.upstream.GeneratedColumn;
import dev.freshet.model.upstream.GeneratedColumn.Difference;
import dev.freshet.sql.bind.RowBinder;
import dev.freshet.sql.parse.RowTerms;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Computes an upstream's generated column, where the result is sure to be the upstream's own. */
public final class Generation {
    private static final Pattern ORDERS = Pattern.compile("<|<=|>|>=|greatest|least|width_bucket");
    private static final Pattern KNOWS_LETTERS = Pattern.compile("lower|upper|initcap|!?~~\\*");
    private static final Pattern MATCHES = Pattern.compile("!?~\\*?|regexp_.*|substring");
    private static final Pattern KNOWS_BYTES = Pattern.compile(
            "ascii|chr|md5|(bit_|octet_|char_|character_)?length|substr|substring|left|right|[lr]pad|strpos|position|overlay|reverse|translate");
    /** These are only as exact as the server's C library. */
    private static final Pattern APPROXIMATES =
            Pattern.compile("a?(sin|cos|tan|cot)[dh]?|atan2d?|cbrt|exp|ln|log|log10|pow|power|\\^|\\|\\|/");

    private static final Pattern ASKS_LOCALE = Pattern.compile("\\\\[a-zA-Z]|\\[:|\\(\\?");
    private static final Set<Kind> STRINGS = Set.of(Kind.TEXT, Kind.VARCHAR, Kind.CHAR);

    private Generation() {}

    /** Why Freshet cannot compute a column, as a message that names it. */
    public static Optional<String> obstacle(GeneratedColumn generated) {
        try {
            bind(generated);
            return Optional.empty();
        } catch (FreshetException refusal) {
            return Optional.of("the generated column \"" + generated.column().name()
                    + "\" is not streamed, and Freshet cannot compute it: " + refusal.detail());
        }
    }

    /** The column's value, over its operands. */
    static Expression bind(GeneratedColumn generated) {
        String sql = generated.expression();
        if (sql == null) {
            throw refusal("not all partitions or children generate it alike");
        }
        List<Field> operands = generated.operands().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        Expression value = new RowBinder("", operands)
                .value(RowTerms.parse(SqlText.of(sql)).term());
        Type type = generated.column().type();
        if (!Casts.allows(value.type(), type, Casts.Context.ASSIGNMENT)) {
            throw refusal("there is no conversion from " + value.type() + " to " + type);
        }
        // The upstream does not print the assignment to the column's type.
        Expression assigned = value.type().equals(type) ? value : new Expression.Cast(value, type, false);
        Expressions.walk(assigned, part -> requireExact(part, generated.differences()));
        return assigned;
    }

    private static void requireExact(Expression part, List<Difference> differences) {
        if (part.type().scalar().kind() == Kind.OTHER) {
            throw refusal("it knows type " + part.type() + " only by its text");
        }
        if (differences.contains(Difference.EQUALITY)) {
            throw refusal("its collation is not deterministic");
        }
        if (part instanceof Expression.Call call) {
            requireExact(call.name(), call.arguments(), call.type(), differences);
        } else if (part instanceof Expression.Quantified test) {
            requireExact(test.operator().name(), List.of(test.operand(), test.array()), test.type(), differences);
        }
    }

    private static void requireExact(
            String name, List<Expression> arguments, Type result, List<Difference> differences) {
        long strings = arguments.stream()
                .filter(argument -> STRINGS.contains(argument.type().scalar().kind()))
                .count();
        boolean collates = strings > 0
                || arguments.stream().anyMatch(argument -> argument.type().kind() == Kind.JSONB);
        boolean letters = KNOWS_LETTERS.matcher(name).matches()
                || (strings > 1 && MATCHES.matcher(name).matches() && !isPlainPattern(name, arguments));
        if ((collates
                        && differences.contains(Difference.ORDER)
                        && ORDERS.matcher(name).matches())
                || (letters && differences.contains(Difference.LETTERS))) {
            throw refusal(name + " depends on a collation that Freshet does not have");
        }
        if (differences.contains(Difference.ENCODING)
                && KNOWS_BYTES.matcher(name).matches()) {
            throw refusal(name + " depends on the database's encoding");
        }
        if (result.kind() == Kind.DOUBLE && APPROXIMATES.matcher(name).matches()) {
            throw refusal("the last digits of " + name + " depend on the server's platform");
        }
        boolean zoned = name.equals("timezone") || (name.equals("date_trunc") && arguments.size() == 3);
        if (zoned && !isFixedZone(arguments.get(name.equals("timezone") ? 0 : 2))) {
            throw refusal("a time zone other than UTC depends on the server's zone data");
        }
    }

    /** Whether a regular expression is a constant with no class, escape, option or flag that could ask the locale. */
    private static boolean isPlainPattern(String name, List<Expression> arguments) {
        return !name.endsWith("*")
                && arguments.size() <= (name.equals("regexp_replace") ? 3 : 2)
                && arguments.get(1) instanceof Expression.Literal pattern
                && pattern.text() != null
                && !ASKS_LOCALE.matcher(pattern.text()).find();
    }

    private static boolean isFixedZone(Expression zone) {
        return zone.type().kind() == Kind.INTERVAL
                || (zone instanceof Expression.Literal literal && "UTC".equalsIgnoreCase(literal.text()));
    }

    private static FreshetException refusal(String why) {
        return new FreshetException(ErrorCode.UNSUPPORTED, why);
    }
}
