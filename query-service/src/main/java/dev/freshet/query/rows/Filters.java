package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.sql.render.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** PostgREST's filters as a SQL condition. A read's values become parameters, so lookups share one plan. */
final class Filters {
    private static final String NEGATION = "not.";
    private static final Map<String, String> COMPARISONS =
            Map.of("eq", "=", "neq", "<>", "lt", "<", "lte", "<=", "gt", ">", "gte", ">=");
    private static final Map<String, String> STATES =
            Map.of("null", "NULL", "not_null", "NOT NULL", "true", "TRUE", "false", "FALSE", "unknown", "UNKNOWN");

    private final List<String> conditions = new ArrayList<>();
    private final List<String> values = new ArrayList<>();
    private final List<Field> compared = new ArrayList<>();

    private final boolean literals;

    private Filters(boolean literals) {
        this.literals = literals;
    }

    static Filters withParameters() {
        return new Filters(false);
    }

    static Filters withLiterals() {
        return new Filters(true);
    }

    /** Adds a filter such as {@code gte.10} or {@code not.in.(1,2)}. */
    void add(Field column, String filter) {
        boolean negated = filter.startsWith(NEGATION);
        String rest = negated ? filter.substring(NEGATION.length()) : filter;
        int dot = rest.indexOf('.');
        if (dot < 0) {
            throw unknownOperator(column);
        }
        String condition = condition(column, rest.substring(0, dot), rest.substring(dot + 1));
        conditions.add(negated ? "NOT (" + condition + ")" : condition);
    }

    /** Adds a comparison with a value that is known to be valid, of a column that no index has. */
    void compare(Field column, String symbol, String value) {
        conditions.add(Quoting.identifier(column.name()) + " " + symbol + " " + parameter(value));
    }

    /** The WHERE clause with a space before it, or nothing. */
    String clause() {
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    List<String> values() {
        return values;
    }

    /** The columns by which an index could be used. */
    List<Field> compared() {
        return compared;
    }

    private String condition(Field column, String operator, String operand) {
        String name = Quoting.identifier(column.name());
        String comparison = COMPARISONS.get(operator);
        if (comparison != null) {
            return name + " " + comparison + " " + value(column, operand);
        }
        return switch (operator) {
            case "like" -> name + " LIKE " + parameter(operand.replace('*', '%'));
            case "ilike" -> name + " ILIKE " + parameter(operand.replace('*', '%'));
            case "in" -> membership(column, operand);
            case "is" -> name + " IS " + state(column, operand);
            default -> throw unknownOperator(column);
        };
    }

    private String membership(Field column, String list) {
        if (!list.startsWith("(") || !list.endsWith(")")) {
            throw invalid(column, "\"in\" takes a list in parentheses, as in in.(1,2)");
        }
        List<String> members = Lists.split(list.substring(1, list.length() - 1)).stream()
                .map(member -> value(column, member))
                .toList();
        return members.isEmpty()
                ? "FALSE"
                : Quoting.identifier(column.name()) + " IN (" + String.join(", ", members) + ")";
    }

    private static String state(Field column, String operand) {
        String state = STATES.get(operand.toLowerCase(Locale.ROOT));
        if (state == null) {
            throw invalid(column, "\"is\" takes null, not_null, true, false or unknown");
        }
        return state;
    }

    /** Checks the value here, where a fault can be told by its column and not by a parameter's number. */
    private String value(Field column, String text) {
        try {
            TextForm.of(column.type().unconstrained()).parse(text);
        } catch (FreshetException failure) {
            throw invalid(column, failure.detail());
        }
        compared.add(column);
        return parameter(text);
    }

    private String parameter(String text) {
        if (literals) {
            return Quoting.literal(text);
        }
        values.add(text);
        return "$" + values.size();
    }

    private static FreshetException unknownOperator(Field column) {
        return invalid(column, "it must be an operator, a dot and a value, as in eq.5")
                .withHint(
                        "The operators are eq, neq, lt, lte, gt, gte, like, ilike, in and is, and not. before any of them.");
    }

    private static FreshetException invalid(Field column, String reason) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "the filter on \"" + column.name() + "\": " + reason);
    }
}
