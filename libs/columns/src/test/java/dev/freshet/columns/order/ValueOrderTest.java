package dev.freshet.columns.order;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.oracle.Oracle;
import dev.freshet.columns.oracle.Subject;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ValueOrderTest {
    static Stream<Subject> ordered() {
        return Subject.all().stream().filter(subject -> subject.type().kind() != Kind.JSON);
    }

    @ParameterizedTest
    @MethodSource("ordered")
    void ordersAsPostgresDoesAndKeepsItsPromises(Subject subject) {
        List<Oracle.Reading> sorted = Oracle.accepted(subject).stream()
                .sorted(Comparator.comparingInt(Oracle.Reading::rank))
                .toList();
        Column values =
                column(subject.type(), sorted.stream().map(Oracle.Reading::text).toList());
        ValueOrder order = ValueOrder.of(subject.type());
        Random random = new Random(3);
        for (int row = 0; row < sorted.size(); row++) {
            for (int other :
                    new int[] {Math.max(0, row - 1), Math.min(sorted.size() - 1, row + 1), random.nextInt(sorted.size())
                    }) {
                String pair =
                        sorted.get(row).text() + " against " + sorted.get(other).text();
                int expected = Integer.compare(
                        sorted.get(row).rank(), sorted.get(other).rank());
                assertThat(Integer.signum(order.compare(values, row, values, other)))
                        .as(pair)
                        .isEqualTo(expected);
                assertThat(Long.compare(order.prefix(values, row), order.prefix(values, other)))
                        .as(pair)
                        .isIn(expected, order.prefixDecides() ? expected : 0);
                if (expected == 0 && order.equalMeansIdentical()) {
                    assertThat(values.compareExact(row, values, other)).as(pair).isZero();
                }
            }
        }
    }

    @Test
    void numeralsAscendAndNoTextContradictsItsPrefix() {
        List<String> sorted = List.of(
                "",
                "0",
                "9",
                "x",
                "-1",
                "-9",
                "1.",
                "10",
                "19",
                "1a",
                "20",
                "é",
                "100",
                "9223372036854775806",
                "9223372036854775807",
                "9".repeat(127),
                "1".repeat(300));
        Column values = BytesColumn.of(sorted.toArray(String[]::new));
        ValueOrder order = ValueOrder.of(Type.NUMERAL);
        for (int row = 1; row < sorted.size(); row++) {
            assertThat(order.compare(values, row - 1, values, row))
                    .as(sorted.get(row))
                    .isNegative();
            assertThat(order.prefix(values, row - 1))
                    .as(sorted.get(row))
                    .isLessThanOrEqualTo(order.prefix(values, row));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1.00, 1, 0",
        "1.00, 1.000, 0",
        "1.00, 1.005, -1",
        "1.01, 1.005, 1",
        "-1.00, -1.005, 1",
        "-1.01, -1.005, -1",
        "999.99, 1e30, -1",
        "-999.99, -1e30, 1",
        "NaN, Infinity, 1",
        "0.00, 1e-200, -1"
    })
    void aDecidingPrefixPlacesASoughtValueThatTheTypeCannotHold(String stored, String sought, int expected) {
        ValueOrder order = ValueOrder.of(Type.numeric(5, 2));
        Column values = column(Type.NUMERIC, List.of(stored, sought));
        assertThat(order.prefixDecides()).isTrue();
        assertThat(Long.compare(order.prefix(values, 0), order.prefix(values, 1)))
                .isEqualTo(expected);
    }

    private static Column column(Type type, List<String> texts) {
        TextForm form = TextForm.of(type);
        ColumnBuilder values = ColumnBuilder.of(type.layout(), 0);
        texts.forEach(text -> form.parse(text, values));
        return values.build();
    }
}
