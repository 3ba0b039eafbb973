package dev.freshet.dataflow.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.expression.Expression.Call;
import dev.freshet.dataflow.expression.Expression.ColumnRef;
import dev.freshet.dataflow.expression.Expression.Literal;
import dev.freshet.dataflow.function.Definition;
import dev.freshet.dataflow.function.Registry;
import dev.freshet.dataflow.function.Signature;
import dev.freshet.dataflow.function.Slot;
import dev.freshet.dataflow.function.Slot.Polymorphic;
import dev.freshet.dataflow.function.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every entry of the registry against PostgreSQL, so a new one is tested by being added. */
class FunctionValuesTest {
    private static final int AWKWARD_ROWS = 60 * Samples.EFFORT;
    private static final int RANDOM_ROWS = 25 * Samples.EFFORT;
    private static final List<String> UNITS = List.of(("microseconds milliseconds ms second MINUTE hours day week month"
                    + " quarter year decade century millennium dow isodow doy isoyear julian epoch timezone"
                    + " timezone_hour fortnight")
            .split(" ", -1));

    static Stream<Signature> signatures() {
        return Registry.definitions().stream().map(Definition::signature);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("signatures")
    void givesWhatPostgresGives(Signature signature) {
        Random random = new Random(signature.toString().hashCode());
        Map<String, String> answers = new LinkedHashMap<>();
        for (List<Type> types : instances(signature)) {
            List<List<String>> rows = ScalarSamples.rows(signature.name(), types, random)
                    .orElseGet(() -> rows(signature.name(), types, random));
            List<Operand> columns = IntStream.range(0, types.size())
                    .mapToObj(index -> Operand.of(new ColumnRef(index, types.get(index))))
                    .toList();
            Expression call = Typing.call(signature.name(), columns);
            assertThat(((Call) call).signature()).isEqualTo(signature);
            Batch input = Answers.batch(types, rows);
            List<String> ours = Answers.of(call, input);
            for (int row = 0; row < rows.size(); row++) {
                answers.put(sql(signature.name(), types, rows.get(row)), ours.get(row));
            }
            answers.put(
                    "pg_typeof(CASE WHEN false THEN "
                            + sql(signature.name(), types, Collections.nCopies(types.size(), null)) + " END)",
                    Types.name(call.type()));
            assertConstantsActAsColumns(call, types, Samples.pick(rows, random), input);
        }
        Oracle.assertAgrees(answers, ScalarSamples.agreement(signature));
    }

    private static void assertConstantsActAsColumns(
            Expression call, List<Type> types, List<String> values, Batch input) {
        for (int index = 0; index < types.size(); index++) {
            Literal literal = new Literal(types.get(index), values.get(index));
            ColumnRef column = new ColumnRef(index, types.get(index));
            List<Column> columns = new ArrayList<>(input.columns());
            columns.set(index, Constants.evaluate(literal).repeat(0, input.size()));
            assertThat(Answers.of(Expressions.rewrite(call, part -> part.equals(column) ? literal : part), input))
                    .isEqualTo(Answers.of(call, input.withColumns(columns)));
        }
    }

    private static List<List<Type>> instances(Signature signature) {
        List<Slot> slots = new ArrayList<>(signature.slots());
        if (signature.variadic()) {
            slots.addAll(Collections.nCopies(
                    signature.name().endsWith("build_object") ? 3 : 2, slots.get(slots.size() - 1)));
        }
        return Stream.of(Type.NUMERIC, Type.BOOLEAN, Type.INTERVAL)
                .limit(
                        slots.contains(Polymorphic.ANY_ARRAY) || slots.contains(Polymorphic.ANY_COMPATIBLE_ARRAY)
                                ? 1
                                : 3)
                .map(element ->
                        slots.stream().map(slot -> typeOf(slot, element)).toList())
                .distinct()
                .toList();
    }

    private static Type typeOf(Slot slot, Type element) {
        if (slot instanceof Slot.Exact exact) {
            return exact.type();
        }
        return switch ((Polymorphic) slot) {
            case ANY_ENUM -> Samples.MOOD;
            case ANY_ARRAY, ANY_COMPATIBLE_ARRAY -> Type.arrayOf(element);
            default -> element;
        };
    }

    private static List<List<String>> rows(String name, List<Type> types, Random random) {
        boolean takesUnit = name.equals("extract") || name.equals("date_part") || name.equals("date_trunc");
        List<List<String>> rows = new ArrayList<>();
        int scale = takesUnit || name.contains("~") ? 5 : DocumentSamples.scale(name);
        for (int count = 0; count < scale * (AWKWARD_ROWS + RANDOM_ROWS); count++) {
            List<String> row = new ArrayList<>();
            for (Type type : types) {
                row.add(
                        count < scale * AWKWARD_ROWS
                                ? Samples.pick(Samples.awkward(type), random)
                                : Samples.random(type, random));
            }
            if (takesUnit) {
                // Of an infinite timestamp, PostgreSQL gives NULL for the zone's fields, which it otherwise refuses.
                boolean infinite = String.valueOf(row.get(1)).endsWith("infinity");
                row.set(
                        0,
                        Samples.pick(
                                UNITS.stream()
                                        .filter(unit -> !(infinite && unit.startsWith("timezone")))
                                        .toList(),
                                random));
            } else if (name.contains("~")) {
                row.set(0, Samples.string(random, "aaAé%"));
                row.set(1, Samples.string(random, "aÉ%%_\\") + Samples.pick(List.of("%", "a", "_"), random));
            } else if (name.equals("like_escape")) {
                row.set(0, Samples.string(random, "aé%\\"));
                row.set(1, Samples.pick(List.of("", "a", "é", "\\", "%", "ab"), random));
            }
            DocumentSamples.adjust(name, types, row, random);
            rows.add(row);
        }
        return rows;
    }

    private static String sql(String name, List<Type> types, List<String> values) {
        List<String> literals = IntStream.range(0, types.size())
                .mapToObj(index -> Oracle.literal(types.get(index), values.get(index)))
                .toList();
        String list = String.join(", ", literals);
        return switch (name) {
            case "array", "array_stack" -> "ARRAY[" + list + "]";
            case "nullif", "greatest", "least" -> name + "(" + list + ")";
            case "array_get", "array_slice", "jsonb_subscript" -> DocumentSamples.subscripted(name, literals);
            default -> {
                if (name.matches("\\w+")) {
                    yield "pg_catalog." + name + "(" + list + ")";
                }
                yield "(" + (literals.size() == 1 ? name + list : String.join(" " + name + " ", literals)) + ")";
            }
        };
    }
}
