package dev.freshet.dataflow.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expression.Literal;
import dev.freshet.dataflow.expression.Expression.Parameter;
import dev.freshet.dataflow.function.Types;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypingTest {
    private static final Operand NULL = Operand.literal(null);
    private static final Map<String, Operand> NULLS = new LinkedHashMap<>();

    /** Forms that PostgreSQL has and we refuse. */
    private static final String MISSING = "NULL::jsonb - .*|NULL - NULL::(text\\[]|text|character varying|bpchar)"
            + "|NULL(::bytea)? ~~ NULL::bytea|NULL::bytea ~~ NULL|btrim.*bytea.*";

    static {
        NULLS.put("NULL", NULL);
        Samples.TYPES.forEach(type -> NULLS.put("NULL::" + type, value(type, null)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"=", "<", "+", "-", "*", "/", "%", "||", "~~", "->", "->>"})
    void operatorsTakeAndGiveTheTypesThatPostgresDoes(String symbol) {
        assertTypesOfPairs(
                "%s " + symbol.replace("%", "%%") + " %s", (left, right) -> Typing.operator(symbol, left, right));
    }

    @ParameterizedTest
    @ValueSource(strings = {"abs", "round", "floor", "length", "lower", "btrim"})
    void functionsTakeAndGiveTheTypesThatPostgresDoes(String name) {
        Map<String, String> answers = new LinkedHashMap<>();
        NULLS.forEach(
                (sql, operand) -> putType(answers, name + "(" + sql + ")", () -> Typing.call(name, List.of(operand))));
        Oracle.assertAgrees(answers);
    }

    @Test
    void constructsChooseTheCommonTypeThatPostgresDoes() {
        assertTypesOfPairs("coalesce(%s, %s)", (left, right) -> Typing.coalesce(List.of(left, right)));
        assertTypesOfPairs("nullif(%s, %s)", Typing::nullIf);
        assertTypesOfPairs(
                "CASE WHEN true THEN %s ELSE %s END",
                (left, right) -> Typing.choice(List.of(Operand.of(Expression.TRUE)), List.of(left), right));
    }

    static Stream<Arguments> forms() {
        Operand one = value(Type.INTEGER, "1");
        Operand half = value(Type.numeric(3, 2), "0.5");
        Operand tenth = value(Type.NUMERIC, "0.1");
        Operand real = value(Type.REAL, "0.1");
        Operand padded = value(Type.of(Kind.CHAR, 3), "a");
        return Stream.of(
                Arguments.of("1 IN (0.1, '1.0')", Typing.in(one, List.of(tenth, text("1.0")))),
                Arguments.of("1 IN (0.1, NULL)", Typing.in(one, List.of(tenth, NULL))),
                Arguments.of("NULL IN (1, 1)", Typing.in(NULL, List.of(one, one))),
                Arguments.of("0.1::real IN (0.1)", Typing.in(real, List.of(tenth))),
                Arguments.of("0.1::real IN (0.1, 1)", Typing.in(real, List.of(tenth, one))),
                Arguments.of("'a'::char(3) IN ('a ', 'b')", Typing.in(padded, List.of(text("a "), text("b")))),
                Arguments.of("'a'::char(3) = 'a '::text", Typing.operator("=", padded, value(Type.TEXT, "a "))),
                Arguments.of("'a'::char(3) = 'a '::varchar", Typing.operator("=", padded, value(Type.VARCHAR, "a "))),
                Arguments.of("'a'::char(3) || 1", Typing.operator("||", padded, one)),
                Arguments.of("'a'::char(3) LIKE 'a'", Typing.like(padded, text("a"), null, false)),
                Arguments.of("'A%' ILIKE 'a!%' ESCAPE '!'", Typing.like(text("A%"), text("a!%"), text("!"), true)),
                Arguments.of("1 != '2'", Typing.operator("!=", one, text("2"))),
                Arguments.of("1 IS DISTINCT FROM NULL", Typing.distinct(one, NULL)),
                Arguments.of("'abc'::varchar(2)", Typing.cast(text("abc"), Type.of(Kind.VARCHAR, 2))),
                Arguments.of("coalesce(0.5::numeric(3,2), 0.5::numeric(3,2))", Typing.coalesce(List.of(half, half))),
                Arguments.of("coalesce('1.234', 0.5::numeric(3,2))", Typing.coalesce(List.of(text("1.234"), half))),
                Arguments.of("nullif(0.5::numeric(3,2), 1)", Typing.nullIf(half, one)),
                Arguments.of("greatest(0.1, NULL, 1)", Typing.extreme(true, List.of(tenth, NULL, one))),
                Arguments.of("ARRAY[1, 0.1, NULL]", Typing.array(List.of(one, tenth, NULL))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void formsGiveWhatPostgresGives(String sql, Expression expression) {
        Oracle.assertAgrees(Map.of(
                "(" + sql + ")", Answers.of(expression, Constants.ONE_ROW).get(0)));
        assertThat(expression.type()).hasToString(Oracle.declaredType(sql));
    }

    @ParameterizedTest
    @CsvSource({"=, ANY", "=, ALL", "<>, ANY", "<>, ALL", "<, ANY", ">=, ALL"})
    void quantifiersAgreeWithPostgresOnConstantAndVaryingArrays(String symbol, String quantifier) {
        List<Type> types = List.of(Type.NUMERIC, Samples.INTEGERS);
        Map<String, String> answers = new LinkedHashMap<>();
        for (String array : Samples.awkward(Samples.INTEGERS)) {
            List<List<String>> rows = Stream.of("0", "1.0", "2", "10", null)
                    .map(value -> Arrays.asList(value, array))
                    .toList();
            Function<Operand, List<String>> against = elements -> Answers.of(
                    Typing.quantified(
                            symbol, Operand.of(new ColumnRef(0, Type.NUMERIC)), elements, quantifier.equals("ALL")),
                    Answers.batch(types, rows));
            List<String> ours = against.apply(Operand.of(new ColumnRef(1, Samples.INTEGERS)));
            assertThat(against.apply(text(array))).isEqualTo(ours);
            for (int row = 0; row < rows.size(); row++) {
                String left = Oracle.literal(Type.NUMERIC, rows.get(row).get(0));
                answers.put(left + symbol + quantifier + Oracle.literal(Samples.INTEGERS, array), ours.get(row));
            }
        }
        Oracle.assertAgrees(answers);
    }

    static Stream<Arguments> refusals() {
        Operand one = value(Type.INTEGER, "1");
        Operand word = value(Type.TEXT, "a");
        Operand address = value(Type.other("inet"), "::1");
        Operand documents = value(Type.arrayOf(Type.JSON), "{}");
        return Stream.of(
                refusal("operator does not exist: text + integer", () -> Typing.operator("+", word, one)),
                refusal("operator does not exist: - text", () -> Typing.operator("-", word)),
                refusal("operator is not unique: unknown + unknown", () -> Typing.operator("+", NULL, NULL)),
                refusal("operator does not exist: inet = unknown", () -> Typing.operator("=", address, text("::1"))),
                refusal("operator does not exist: inet || text", () -> Typing.operator("||", address, word)),
                refusal("function lower(integer) does not exist", () -> Typing.call("lower", List.of(one))),
                refusal("function nothing() does not exist", () -> Typing.call("nothing", List.of())),
                refusal(
                        "could not identify a comparison function for type json[]",
                        () -> Typing.operator("<", documents, documents)),
                refusal(
                        "lookahead in a regular expression is not supported",
                        () -> Typing.call("substring", List.of(Operand.literal("a"), Operand.literal("(?=a)")))),
                refusal("invalid input syntax for type integer: \"a\"", () -> Typing.operator("=", one, text("a"))),
                refusal("COALESCE types integer and text cannot be matched", () -> Typing.coalesce(List.of(one, word))),
                refusal("cannot cast type integer to date", () -> Typing.cast(one, Type.DATE)),
                refusal(
                        "argument of WHERE must be type boolean, not type integer",
                        () -> Typing.condition(one, "WHERE")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refusals")
    void refusalsNameTheirCause(String message, Supplier<Expression> attempt) {
        assertThatThrownBy(attempt::get).isInstanceOf(FreshetException.class).hasMessage(message);
    }

    @Test
    void parameterTakesTheTypeOfWhatItIsComparedWith() {
        Operand price = Operand.of(new ColumnRef(0, Type.numeric(5, 2)));
        Expression comparison = Typing.operator("<", price, Operand.untyped(type -> new Parameter(0, type)));

        assertThat(Expressions.children(comparison))
                .containsExactly(new ColumnRef(0, Type.numeric(5, 2)), new Parameter(0, Type.NUMERIC));
    }

    private static void assertTypesOfPairs(String template, BiFunction<Operand, Operand, Expression> build) {
        Map<String, String> answers = new LinkedHashMap<>();
        NULLS.forEach((leftSql, left) -> NULLS.forEach((rightSql, right) ->
                putType(answers, template.formatted(leftSql, rightSql), () -> build.apply(left, right))));
        Oracle.assertAgrees(answers);
    }

    private static void putType(Map<String, String> answers, String sql, Supplier<Expression> build) {
        try {
            answers.put("pg_typeof(" + sql + ")", Types.name(build.get().type()));
        } catch (FreshetException refusal) {
            if (!sql.matches(MISSING)) {
                answers.put("pg_typeof(" + sql + ")", Answers.ERROR);
            }
        }
    }

    private static Arguments refusal(String message, Supplier<Expression> attempt) {
        return Arguments.of(message, attempt);
    }

    private static Operand value(Type type, String text) {
        return Operand.of(new Literal(type, text));
    }

    private static Operand text(String text) {
        return Operand.literal(text);
    }
}
