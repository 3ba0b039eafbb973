package dev.freshet.dataflow.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.dataflow.function.Signature;
import dev.freshet.dataflow.function.Slot;
import dev.freshet.dataflow.function.TableFunctions;
import dev.freshet.dataflow.operator.Rows;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.TableCall;
import dev.freshet.dataflow.reference.Bag;
import dev.freshet.dataflow.reference.Driver;
import dev.freshet.dataflow.run.Read;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every table function against PostgreSQL, and how their rows come and go. */
class TableFunctionsTest {
    private static final List<Type> BOUNDS = List.of(Type.INTEGER, Type.INTEGER);

    static Stream<Signature> signatures() {
        return TableFunctions.entries().stream().map(TableFunctions.Entry::signature);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("signatures")
    void givesWhatPostgresGives(Signature signature) {
        Random random = new Random(signature.toString().hashCode());
        List<Type> types = signature.slots().stream()
                .map(slot -> slot instanceof Slot.Exact exact ? exact.type() : Samples.INTEGERS)
                .toList();
        Map<String, String> answers = new LinkedHashMap<>();
        for (int count = 0; count < 40 * Samples.EFFORT; count++) {
            List<Expression.Literal> arguments = IntStream.range(0, types.size())
                    .mapToObj(
                            index -> new Expression.Literal(types.get(index), sample(index, types.get(index), random)))
                    .toList();
            TableCall call = Typing.tableCall(
                    signature.name(), arguments.stream().map(Operand::of).toList());
            String columns = call.columns().stream()
                    .map(column -> "coalesce(" + column.name() + "::text, '~')")
                    .collect(Collectors.joining(" || ' ' || "));
            answers.put(
                    "(SELECT coalesce(string_agg(" + columns + " || ' ' || ordinality, ';'), '') FROM "
                            + signature.name()
                            + arguments.stream()
                                    .map(each -> Oracle.literal(each.type(), each.text()))
                                    .collect(Collectors.joining(", ", "(", ")"))
                            + " WITH ORDINALITY)",
                    answer(call));
        }
        Oracle.assertAgrees(answers);
    }

    @Test
    void aLimitStopsAnEndlessSeries() {
        TableCall endless = Typing.tableCall(
                "generate_series",
                List.of(
                        Operand.literal("1"),
                        Operand.of(new Expression.Literal(Type.BIGINT, Long.toString(Long.MAX_VALUE)))));
        assertThat(read(new Plan.Limit(
                        alone(endless),
                        new Expression.Literal(Type.BIGINT, "2"),
                        new Expression.Literal(Type.BIGINT, "2"))))
                .containsExactly("3 3", "4 4");
    }

    @Test
    void rowsAndErrorsLeaveWithTheRowThatGaveThem() {
        Operand last = Operand.of(new Expression.ColumnRef(0, Type.INTEGER));
        Operand step = Operand.of(new Expression.ColumnRef(1, Type.INTEGER));
        Plan plan = new Plan.Expand(
                new Plan.Get(0, BOUNDS),
                List.of(
                        Typing.tableCall("generate_series", List.of(Operand.literal("1"), last)),
                        Typing.tableCall("generate_series", List.of(Operand.literal("1"), last, step))),
                false);
        Driver driver = new Driver(plan, bounds(2), 0);
        assertThat(driver.rows().counts())
                .hasSize(10_000)
                .containsEntry(List.of("10000", "2", "5000", "9999"), 2L)
                .containsEntry(List.of("10000", "2", "5001", Bag.NULL), 2L);
        assertThat(driver.errors().counts().values()).containsExactly(2L);
        driver.step(bounds(-2), 1);
        assertThat(driver.rows().counts()).isEmpty();
        assertThat(driver.errors().counts()).isEmpty();
    }

    @Test
    void anArrayThatIsNotReadIsNotCopiedForEachElement() {
        Expression array = new Expression.Literal(Samples.INTEGERS, "{" + "1,".repeat(99_999) + "1}");
        TableCall unnest =
                Typing.tableCall("unnest", List.of(Operand.of(new Expression.ColumnRef(0, Samples.INTEGERS))));
        Plan expand = new Plan.Expand(
                new Plan.Constant(List.of(Samples.INTEGERS), List.of(List.of(array))), List.of(unnest), false);
        Plan elements = new Plan.Project(expand, List.of(new Expression.ColumnRef(1, Type.INTEGER)));
        assertThat(Read.run(elements, Map.of(), List.of(), 0, Supervisor.NONE)
                        .next()
                        .size())
                .isEqualTo(Batch.TARGET_ROWS);
        assertThat(Read.run(expand, Map.of(), List.of(), 0, Supervisor.NONE)
                        .next()
                        .size())
                .isLessThan(10);
    }

    private static Bag bounds(long copies) {
        Bag rows = new Bag(BOUNDS);
        rows.add(List.of("10000", "2"), copies);
        rows.add(List.of("3", "0"), copies);
        return rows;
    }

    private static String sample(int index, Type type, Random random) {
        String choices = switch (type.kind()) {
            case INTEGER, BIGINT -> "-3|-1|0|1|1|2|9";
            case NUMERIC -> "-1.5|0|0.25|1|3.0|NaN";
            case TIMESTAMP, TIMESTAMPTZ -> "2024-01-31|2024-03-31|2024-02-03 12:00";
            case INTERVAL -> "1 mon|-1 mon|0|36 hours|infinity";
            case TEXT ->
                List.of("|a,b,,c,|é,a b", ",|a|(,)(x)?|\\w*|", "g|i|a|").get(index);
            default -> null;
        };
        return choices == null
                ? Samples.pick(Samples.awkward(type), random)
                : random.nextInt(12) == 0 ? null : Samples.pick(List.of(choices.split("\\|", -1)), random);
    }

    private static Plan alone(TableCall call) {
        return new Plan.Expand(new Plan.Constant(List.of(), List.of(List.of())), List.of(call), true);
    }

    private static String answer(TableCall call) {
        try {
            return String.join(";", read(alone(call)));
        } catch (FreshetException failure) {
            return Answers.ERROR;
        }
    }

    private static List<String> read(Plan plan) {
        List<String> rows = new ArrayList<>();
        Rows result = Rows.of(Read.run(plan, Map.of(), List.of(), 0, Supervisor.NONE));
        for (Batch next = result.next(); next != null; next = result.next()) {
            Batch batch = next;
            IntStream.range(0, batch.size())
                    .forEach(row -> rows.add(IntStream.range(0, batch.width())
                            .mapToObj(column -> batch.column(column).isNull(row)
                                    ? "~"
                                    : TextForm.of(plan.types().get(column)).format(batch.column(column), row))
                            .collect(Collectors.joining(" "))));
        }
        return rows;
    }
}
