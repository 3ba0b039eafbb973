package dev.freshet.dataflow.function;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_SECOND;
import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.text.Zones;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import java.time.zone.ZoneRules;
import java.util.List;

/** {@code AT TIME ZONE}. */
final class ZoneFunctions {
    private ZoneFunctions() {}

    static void define(Library library) {
        library.define("timezone", "What the clocks of a zone show at an instant: value AT TIME ZONE zone.")
                .boundForm(List.of(TEXT, TIMESTAMPTZ), TIMESTAMP, types -> named(true))
                .form(List.of(INTERVAL, TIMESTAMPTZ), TIMESTAMP, fixed(1));
        library.define("timezone", "The instant at which the clocks of a zone show a time: value AT TIME ZONE zone.")
                .boundForm(List.of(TEXT, TIMESTAMP), TIMESTAMPTZ, types -> named(false))
                .form(List.of(INTERVAL, TIMESTAMP), TIMESTAMPTZ, fixed(-1));
    }

    static Remembered<ZoneRules> reader(int argument) {
        return new Remembered<>(argument, row -> Zones.named(row.copyString(argument)));
    }

    private static Kernel named(boolean toLocal) {
        Remembered<ZoneRules> zone = reader(0);
        return Kernels.toLong(row -> {
            long value = row.getLong(1);
            if (!DateTimes.isFinite(value)) {
                return value;
            }
            return DateTimes.checkTimestamp(
                    toLocal ? value + Zones.offsetAt(zone.at(row), value) : Zones.instant(zone.at(row), value));
        });
    }

    private static Kernel fixed(long direction) {
        return Kernels.toLong(row -> {
            long value = row.getLong(1);
            if (!DateTimes.isFinite(value)) {
                return value;
            }
            Interval offset = row.interval(0);
            if (offset.months() != 0 || offset.days() != 0) {
                throw Errors.invalid("interval time zone must be finite, and not include months or days");
            }
            return DateTimes.checkTimestamp(
                    value + direction * (int) (offset.micros() / MICROS_PER_SECOND) * MICROS_PER_SECOND);
        });
    }
}
