package dev.freshet.dataflow.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.dataflow.expression.Expression.Cast;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.function.Casts;
import dev.freshet.dataflow.function.Failures;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CastValuesTest {
    private static final List<Type> CONSTRAINED = List.of(
            Type.numeric(4, 2),
            Type.numeric(30, 10),
            Type.numeric(3, -2),
            Type.of(Kind.VARCHAR, 2),
            Type.of(Kind.CHAR, 3),
            Type.of(Kind.TIME, 0),
            Type.of(Kind.TIMESTAMP, 0),
            Type.of(Kind.TIMESTAMPTZ, 3),
            Type.of(Kind.INTERVAL, 1),
            Type.arrayOf(Type.SMALLINT),
            Type.arrayOf(Type.of(Kind.VARCHAR, 1)),
            Type.arrayOf(Type.numeric(3, 1)));

    static List<Type> types() {
        return Samples.TYPES;
    }

    @ParameterizedTest(name = "from {0}")
    @MethodSource("types")
    void castsAsPostgresDoes(Type from) {
        Random random = new Random(from.toString().hashCode());
        List<String> values = Samples.awkward(from);
        for (int count = 0; count < 15 * Samples.EFFORT; count++) {
            values.add(Samples.random(from, random));
        }
        Batch input = Answers.batch(
                List.of(from), values.stream().map(Collections::singletonList).toList());
        Map<String, String> answers = new LinkedHashMap<>();
        for (Type to :
                Stream.concat(Samples.TYPES.stream(), CONSTRAINED.stream()).toList()) {
            if (!Casts.allows(from, to, Casts.Context.EXPLICIT)) {
                answers.put(Oracle.literal(from, null) + "::" + to, Answers.ERROR);
                continue;
            }
            List<String> ours = Answers.of(Typing.cast(Operand.of(new ColumnRef(0, from)), to), input);
            for (int row = 0; row < values.size(); row++) {
                answers.put(Oracle.literal(from, values.get(row)) + "::" + to, ours.get(row));
            }
        }
        Oracle.assertAgrees(answers);
    }

    @Test
    void assignmentRefusesWhatAnExplicitCastCuts() {
        Batch input = Batch.inserting(List.of(BytesColumn.of("abc", "ab  ")), 2);
        Expression text = new ColumnRef(0, Type.TEXT);
        Type type = Type.of(Kind.VARCHAR, 2);

        assertThat(Answers.of(new Cast(text, type, true), input)).containsExactly("ab", "ab");
        assertThat(Answers.of(new Cast(text, type, false), input)).containsExactly(Answers.ERROR, "ab");
    }

    @Test
    void failureCarriesTheValueAtFault() {
        Batch input = Batch.inserting(List.of(BytesColumn.of("1", "one", null, "9".repeat(5000))), 4);
        Failures failures = Evaluator.of(List.of(new Cast(new ColumnRef(0, Type.TEXT), Type.INTEGER, false)))
                .evaluate(input)
                .failures();

        assertThat(failures.count()).isEqualTo(2);
        assertThat(failures.at(1))
                .isEqualTo(new RowError(
                        ErrorCode.INVALID_VALUE, "invalid input syntax for type integer: \"one\"", null, "one"));
        assertThat(failures.at(3).value()).isEqualTo("9".repeat(1000) + "...");
    }
}
