package dev.freshet.columns.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.LocalDate;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DateTimesTest {
    @Test
    void theCalendarAgreesWithJavaTime() {
        Random random = new Random(4);
        for (int count = 0; count < 50_000; count++) {
            long date = random.nextLong(-2_451_545, count % 2 == 0 ? 150_000 : 2_145_031_949);
            LocalDate expected = LocalDate.of(2000, 1, 1).plusDays(date);
            long fields = DateTimes.packedFields(date);
            assertThat(LocalDate.of(DateTimes.year(fields), DateTimes.month(fields), DateTimes.day(fields)))
                    .isEqualTo(expected);
            assertThat(DateTimes.days(expected.getYear(), expected.getMonthValue(), expected.getDayOfMonth()))
                    .isEqualTo(date);
            assertThat(DateTimes.toLocalDate(date)).isEqualTo(expected);
            assertThat(DateTimes.fromLocalDate(expected)).isEqualTo(date);
        }
    }

    @Test
    void aTimestampEndsWherePostgresEndsIt() {
        long lastDay = DateTimes.days(294_276, 12, 31);
        assertThat(DateTimes.dateOf(DateTimes.timestamp(lastDay + 1, -1))).isEqualTo(lastDay);
        assertThatThrownBy(() -> DateTimes.timestamp(lastDay, DateTimes.MICROS_PER_DAY))
                .hasMessage("timestamp out of range");
    }
}
