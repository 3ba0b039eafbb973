package dev.freshet.dataflow.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expression.Literal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What random arguments seldom reach: the choice of a match, exact last digits, refusals and sizes. */
class ScalarEdgesTest {
    private static final Operand COUNT = Operand.of(new ColumnRef(0, Type.INTEGER));

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            regexp_match; abcd; a|ab|abc
            regexp_match; XY1234Z; Y*?([0-9]{1,3})
            regexp_match; abc01234xyz; (.*?)(\\d+)(.*)
            regexp_match; abc01234xyz; (?:(.*?)(\\d+)(.*)){1,1}
            regexp_match; weeknights; (week|wee)(night|knights)
            regexp_match; xab; x*?(ab|a)
            regexp_match; concat cats cat; \\mcat\\M.*
            regexp_match; a cat; \\y\\w{3}\\y
            regexp_match; a.b; ***=.b
            regexp_match; ab; (?x) a (?#c) b # rest
            regexp_match; a]-b; []-]+
            regexp_match; ᲀK; (?i)ᲀk
            regexp_match; a{,2}; a{,2}
            power; 2.5; 3.7
            power; 10; -2
            """)
    void agreesExactly(String function, String first, String second) {
        Oracle.assertAgrees(Map.of(
                function + "(" + Oracle.quote(first) + ", " + Oracle.quote(second) + ")",
                answer(call(function, Operand.literal(first), Operand.literal(second)))));
    }

    @Test
    void familiarFloatsHavePostgresLastDigit() {
        Map<String, String> answers = new LinkedHashMap<>();
        for (String function : "exp ln sin cos tan atan".split(" ", -1)) {
            IntStream.rangeClosed(1, 20)
                    .forEach(value -> answers.put(
                            function + "('" + value + "')", answer(call(function, Operand.literal("" + value)))));
        }
        for (String known : "sind 30,cosd 60,tand 45,asind 0.5,acosd 0.5,atand 1,log 1000,cbrt 8".split(",", -1)) {
            String[] words = known.split(" ", -1);
            answers.put(words[0] + "('" + words[1] + "')", answer(call(words[0], Operand.literal(words[1]))));
        }
        Oracle.assertAgrees(answers);
    }

    @ParameterizedTest
    @CsvSource({"1e400, 0.005", "100, 0.5", "10000, 0.5", "1000000, 1.5", "0.01, 0.5", "1e8, -0.25"})
    void aPowerOfTenHasPostgresScale(String base, String exponent) {
        Expression power = call(
                "power", Operand.of(new Literal(Type.NUMERIC, base)), Operand.of(new Literal(Type.NUMERIC, exponent)));
        Oracle.assertAgrees(Map.of("power(" + base + "::numeric, " + exponent + ")", answer(power)));
    }

    @Test
    void quotesTheKeywordsThatPostgresQuotes() {
        Map<String, String> answers = new LinkedHashMap<>();
        for (List<String> word : Oracle.rows("SELECT word FROM pg_get_keywords()")) {
            answers.put(
                    "quote_ident('" + word.get(0) + "')", answer(call("quote_ident", Operand.literal(word.get(0)))));
        }
        Oracle.assertAgrees(answers);
    }

    @ParameterizedTest
    @CsvSource({"(a)\\1, back reference", "a(?=b), lookahead", "(?<!a)b, lookbehind", "\\m.*, \\m", "(?b)a, option b"})
    void refusesByNameWhatNeedsBacktracking(String pattern, String name) {
        assertThatThrownBy(() ->
                        Typing.tableCall("regexp_matches", List.of(Operand.literal("a"), Operand.literal(pattern))))
                .hasMessageContaining(name);
        assertThatThrownBy(() -> Typing.operator("~", Operand.literal("a"), Operand.literal(pattern)))
                .hasMessageContaining(name)
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.UNSUPPORTED));
    }

    @Test
    void noPatternRunsAway() {
        assertThat(answer(call("regexp_like", Operand.literal("a".repeat(5000)), Operand.literal("(a*)*b"))))
                .isEqualTo("f");
        for (String pattern : List.of("((a{255}){255}){255}", "(".repeat(100_000), "a?".repeat(100_000))) {
            assertThat(answer(call("regexp_like", Operand.literal("a"), Operand.literal(pattern))))
                    .isEqualTo(Answers.ERROR);
        }
    }

    @Test
    void aDamagedPatternOrTemplateGivesAValueOrARowError() {
        Random random = new Random(3);
        List<Operand> columns = List.of(Operand.literal("1ab"), Operand.of(new ColumnRef(0, Type.TEXT)));
        List<List<String>> rows = Stream.generate(() -> List.of(
                        Samples.string(random, "a1()[]{},|*+?^$\\-:.=%90SV\"") + Samples.string(random, "a)]}*?9.")))
                .limit(3000)
                .toList();
        Batch input = Answers.batch(List.of(Type.TEXT), rows);
        for (String function : List.of("regexp_match", "to_number", "to_char")) {
            Operand first = function.equals("to_char") ? Operand.of(new Literal(Type.NUMERIC, "-1.5")) : columns.get(0);
            assertThat(Answers.of(call(function, first, columns.get(1)), input))
                    .contains(Answers.ERROR)
                    .anyMatch(answer -> !answer.startsWith("<"));
        }
    }

    @Test
    void aValueThatIsTooLargeFailsItsRowAlone() {
        Batch counts = Answers.batch(List.of(Type.INTEGER), List.of(List.of("2"), List.of("2000000000")));
        assertThat(Answers.of(call("repeat", Operand.literal("x"), COUNT), counts))
                .containsExactly("xx", Answers.ERROR);
        assertThat(Answers.of(call("lpad", Operand.literal("x"), COUNT), counts))
                .containsExactly(" x", Answers.ERROR);
        assertThat(Answers.of(call("format", Operand.literal("%*s"), COUNT, COUNT), counts))
                .containsExactly(" 2", Answers.ERROR);
    }

    @Test
    void manyLargeValuesAreComputedAFewAtATime() {
        List<List<String>> rows = new ArrayList<>(Collections.nCopies(400, List.of("1000")));
        rows.set(300, List.of("2000000000"));
        Batch counts = Answers.batch(List.of(Type.INTEGER), rows);
        Expression large = call("repeat", Operand.literal("x".repeat(1000)), COUNT);
        List<String> expected = new ArrayList<>(Collections.nCopies(400, "1000000"));
        expected.set(300, Answers.ERROR);
        assertThat(Answers.of(call("octet_length", Operand.of(large)), counts)).isEqualTo(expected);
        assertThatThrownBy(() -> Evaluator.of(List.of(large)).evaluate(counts))
                .hasMessageContaining("400 rows take more than 256 MB");
    }

    private static Expression call(String function, Operand... arguments) {
        return Typing.call(function, List.of(arguments));
    }

    private static String answer(Expression constant) {
        return Answers.of(constant, Constants.ONE_ROW).get(0);
    }
}
