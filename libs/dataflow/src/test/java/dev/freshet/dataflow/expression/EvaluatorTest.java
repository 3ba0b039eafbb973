package dev.freshet.dataflow.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.expression.Expression.And;
import dev.freshet.dataflow.expression.Expression.Call;
import dev.freshet.dataflow.expression.Expression.Case;
import dev.freshet.dataflow.expression.Expression.Cast;
import dev.freshet.dataflow.expression.Expression.Coalesce;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expression.In;
import dev.freshet.dataflow.expression.Expression.IsNull;
import dev.freshet.dataflow.expression.Expression.Literal;
import dev.freshet.dataflow.expression.Expression.Not;
import dev.freshet.dataflow.expression.Expression.Or;
import dev.freshet.dataflow.expression.Expression.Parameter;
import dev.freshet.dataflow.expression.Expression.When;
import dev.freshet.dataflow.function.Failures;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Compares batch evaluation of random guarded expressions with an interpreter that takes one row at a time. */
class EvaluatorTest {
    private static final List<Type> TYPES = List.of(Type.INTEGER, Type.INTEGER, Type.INTEGER);
    private static final List<String> VALUES = Arrays.asList("0", "0", "1", "2", "-3", null);
    private static final String FAILED = Answers.ERROR + " division";

    @Property(tries = 400, seed = "11")
    void onlyRowsThatReachAFailureFail(@ForAll long seed) {
        Random random = new Random(seed);
        Expression expression = random.nextBoolean() ? number(random, 4) : condition(random, 4);
        List<List<String>> rows = rows(random);
        List<String> expected =
                rows.stream().map(row -> interpret(expression, row)).toList();

        assertThat(Answers.of(expression, batch(rows))).isEqualTo(expected);
        assertThat(Answers.of(Constants.fold(expression), batch(rows))).isEqualTo(expected);
    }

    @Property(tries = 200, seed = "12")
    void projectionSplitsRowsFromErrorsAndKeepsTheirDiffs(@ForAll long seed) {
        Random random = new Random(seed);
        Expression expression = number(random, 3);
        Evaluator evaluator = Evaluator.of(List.of(expression, new Literal(Type.TEXT, "constant")));
        for (int batches = 0; batches < 3; batches++) {
            List<List<String>> rows = rows(random);
            Outcome outcome = evaluator.project(batch(rows));

            assertThat(diffs(outcome.errors()))
                    .isEqualTo(
                            diffsWhere(rows, row -> interpret(expression, row).equals(FAILED)));
            assertThat(diffs(outcome.rows()))
                    .isEqualTo(
                            diffsWhere(rows, row -> !interpret(expression, row).equals(FAILED)));
            assertThat(Answers.of(new ColumnRef(0, Type.INTEGER), outcome.rows()))
                    .isEqualTo(rows.stream()
                            .map(row -> interpret(expression, row))
                            .filter(value -> !value.equals(FAILED))
                            .toList());
        }
    }

    @Property(tries = 300, seed = "13")
    void filterFailsOnlyRowsThatNoConjunctRejects(@ForAll long seed) {
        Random random = new Random(seed);
        Expression condition = new And(List.of(condition(random, 3), condition(random, 2)));
        List<List<String>> rows = rows(random);
        Function<List<String>, List<String>> verdicts = row -> interpretAll(Expressions.conjuncts(condition), row);
        Predicate<List<String>> kept = row -> verdicts.apply(row).stream().allMatch("t"::equals);
        Outcome outcome = Selector.of(condition).filter(batch(rows));

        assertThat(diffs(outcome.rows())).isEqualTo(diffsWhere(rows, kept));
        assertThat(diffs(outcome.errors()))
                .isEqualTo(diffsWhere(
                        rows, kept.negate().and(row -> List.of("t", FAILED).containsAll(verdicts.apply(row)))));
    }

    @Property(tries = 100, seed = "14")
    void errorDoesNotDependOnTheRestOfTheBatch(@ForAll long seed) {
        Random random = new Random(seed);
        Expression overflowing = operator("*", number(random, 2), new Literal(Type.INTEGER, "2147483647"));
        Expression narrowed =
                new Cast(operator("*", number(random, 2), new Literal(Type.INTEGER, "20000")), Type.SMALLINT, false);
        Evaluator evaluator = Evaluator.of(List.of(new Or(List.of(new IsNull(narrowed), new IsNull(overflowing)))));
        Batch input = batch(rows(random));
        Failures together = evaluator.evaluate(input).failures();

        for (int row = 0; row < input.size(); row++) {
            assertThat(evaluator
                            .evaluate(input.copyRange(row, row + 1))
                            .failures()
                            .at(0))
                    .isEqualTo(together.at(row));
        }
    }

    @Test
    void boundParametersAreConstants() {
        Expression quotient = operator("/", new Literal(Type.INTEGER, "6"), new Parameter(0, Type.INTEGER));
        Function<String, Expression> bound =
                text -> Expressions.bind(quotient, List.of(new Literal(Type.INTEGER, text)));

        assertThat(Constants.fold(quotient)).isEqualTo(quotient);
        assertThat(Constants.fold(bound.apply("2"))).isEqualTo(new Literal(Type.INTEGER, "3"));
        assertThatThrownBy(() -> Constants.evaluate(bound.apply("0"))).hasMessage("division by zero");
    }

    @Test
    void likeDoesNotBacktrackExponentially() {
        Expression like =
                Typing.like(Operand.literal("a".repeat(5000)), Operand.literal("%a".repeat(100) + "%b"), null, false);

        assertThat(Constants.fold(like)).isEqualTo(Expression.FALSE);
    }

    @Property(tries = 300, seed = "15")
    void sharedStepsGiveEachEvaluatorWhatItGetsAloneAndRunOnceForARow(@ForAll long seed) {
        Random random = new Random(seed);
        List<Expression> common = List.of(number(random, 2), number(random, 2), number(random, 3));
        SharedSteps steps = new SharedSteps();
        List<List<Expression>> lists = Stream.generate(
                        () -> List.of(number(random, 1), Expressions.substituteColumns(number(random, 2), common)))
                .limit(4)
                .toList();
        List<Evaluator> evaluators = lists.stream().map(steps::evaluator).toList();
        Set<Expression> distinct = new HashSet<>();
        lists.stream().flatMap(List::stream).forEach(whole -> Expressions.walk(whole, distinct::add));
        distinct.removeIf(part -> part instanceof ColumnRef || part instanceof Literal);
        for (int batches = 0; batches < 2; batches++) {
            Batch input = batch(rows(random));
            long before = steps.computedValues();
            for (int index = 0; index < lists.size(); index++) {
                int[] rows = IntStream.range(0, input.size())
                        .filter(row -> random.nextInt(4) > 0)
                        .toArray();
                Evaluator.Values shared = evaluators.get(index).evaluate(input, rows);
                Evaluator.Values alone = Evaluator.of(lists.get(index)).evaluate(input.gather(rows, rows.length));
                for (int row = 0; row < rows.length; row++) {
                    assertThat(shared.failures().at(row))
                            .isEqualTo(alone.failures().at(row));
                    for (int column = 0; column < 2 && alone.failures().at(row) == null; column++) {
                        assertThat(shared.columns()
                                        .get(column)
                                        .compareExact(row, alone.columns().get(column), row))
                                .isZero();
                    }
                }
            }
            assertThat(steps.computedValues() - before).isLessThanOrEqualTo((long) distinct.size() * input.size());
        }
    }

    private static Expression number(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 8)) {
            case 0 -> new Literal(Type.INTEGER, Samples.pick(VALUES, random));
            case 1, 2 -> new ColumnRef(random.nextInt(TYPES.size()), Type.INTEGER);
            case 3, 4 -> operator("/", number(random, depth - 1), number(random, depth - 1));
            case 5 ->
                new Coalesce(
                        List.of(number(random, depth - 1), number(random, depth - 1), number(random, 0)), Type.INTEGER);
            default ->
                new Case(
                        Stream.generate(() -> new When(condition(random, depth - 1), number(random, depth - 1)))
                                .limit(2)
                                .toList(),
                        number(random, depth - 1),
                        Type.INTEGER);
        };
    }

    private static Expression condition(Random random, int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 6)) {
            case 0 -> new IsNull(number(random, depth));
            case 1 -> operator("<", number(random, depth), number(random, depth));
            case 2 -> new In(number(random, depth), List.of(number(random, 0), number(random, 0)));
            case 3 -> new Not(condition(random, depth - 1));
            case 4 -> new And(List.of(condition(random, depth - 1), condition(random, depth - 1)));
            default -> new Or(List.of(condition(random, depth - 1), condition(random, depth - 1)));
        };
    }

    private static String interpret(Expression expression, List<String> row) {
        if (expression instanceof ColumnRef column) {
            return Objects.requireNonNullElse(row.get(column.index()), Answers.NULL);
        } else if (expression instanceof Literal literal) {
            return Objects.requireNonNullElse(literal.text(), Answers.NULL);
        }
        List<String> values = interpretAll(Expressions.children(expression), row);
        if (expression instanceof Case) {
            for (int index = 0; index + 1 < values.size(); index += 2) {
                if (List.of("t", FAILED).contains(values.get(index))) {
                    return values.get(values.get(index).equals("t") ? index + 1 : index);
                }
            }
            return values.get(values.size() - 1);
        } else if (expression instanceof Coalesce) {
            return values.stream()
                    .filter(value -> !value.equals(Answers.NULL))
                    .findFirst()
                    .orElse(Answers.NULL);
        } else if (expression instanceof And) {
            return firstPresent(values, "f", FAILED, Answers.NULL, "t");
        } else if (expression instanceof Or) {
            return firstPresent(values, "t", FAILED, Answers.NULL, "f");
        } else if (values.contains(FAILED)) {
            return FAILED;
        } else if (expression instanceof IsNull) {
            return truth(values.contains(Answers.NULL));
        } else if (expression instanceof In
                && !values.get(0).equals(Answers.NULL)
                && values.lastIndexOf(values.get(0)) > 0) {
            return "t";
        } else if (values.contains(Answers.NULL)) {
            return Answers.NULL;
        } else if (expression instanceof Call call) {
            int left = Integer.parseInt(values.get(0));
            int right = Integer.parseInt(values.get(1));
            return call.name().equals("<") ? truth(left < right) : right == 0 ? FAILED : Integer.toString(left / right);
        }
        return truth(expression instanceof Not && values.contains("f"));
    }

    private static List<String> interpretAll(List<Expression> expressions, List<String> row) {
        return expressions.stream()
                .map(expression -> interpret(expression, row))
                .toList();
    }

    private static String firstPresent(List<String> values, String... precedence) {
        return Stream.of(precedence).filter(values::contains).findFirst().orElseThrow();
    }

    private static String truth(boolean value) {
        return value ? "t" : "f";
    }

    private static Expression operator(String symbol, Expression left, Expression right) {
        return Typing.operator(symbol, Operand.of(left), Operand.of(right));
    }

    private static List<List<String>> rows(Random random) {
        return Stream.generate(() ->
                        TYPES.stream().map(type -> Samples.pick(VALUES, random)).toList())
                .limit(Samples.pick(List.of(0, 1, 2, 30), random))
                .toList();
    }

    /** Each row has a diff of its own, by which it is recognised. */
    private static Batch batch(List<List<String>> rows) {
        long[] diffs =
                IntStream.range(0, rows.size()).mapToLong(EvaluatorTest::diffOf).toArray();
        return new Batch(Answers.batch(TYPES, rows).columns(), diffs, rows.size());
    }

    private static long diffOf(int row) {
        return 2L * row - 7;
    }

    private static long[] diffs(Batch batch) {
        return Arrays.copyOf(batch.diffs(), batch.size());
    }

    private static long[] diffsWhere(List<List<String>> rows, Predicate<List<String>> test) {
        return IntStream.range(0, rows.size())
                .filter(row -> test.test(rows.get(row)))
                .mapToLong(EvaluatorTest::diffOf)
                .toArray();
    }
}
