package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.INTERVAL;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TIMESTAMP;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.text.Zones;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import java.time.zone.ZoneRules;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** {@code date_trunc}. */
final class Truncation {
    private Truncation() {}

    static void define(Library library) {
        library.define("date_trunc", "Clears every field that is smaller than the named one.")
                .boundForm(List.of(TEXT, TIMESTAMP), TIMESTAMP, types -> ofTimestamps(Type.TIMESTAMP))
                .boundForm(List.of(TEXT, TIMESTAMPTZ), TIMESTAMPTZ, types -> ofTimestamps(Type.TIMESTAMPTZ))
                .boundForm(List.of(TEXT, INTERVAL), INTERVAL, types -> ofIntervals())
                .boundForm(List.of(TEXT, TIMESTAMPTZ, TEXT), TIMESTAMPTZ, types -> inZone());
    }

    private static Kernel ofTimestamps(Type type) {
        Remembered<TimeField> field =
                TimeField.reader(type, EnumSet.range(TimeField.MICROSECOND, TimeField.MILLENNIUM));
        return Kernels.toLong(row -> truncate(field.at(row), row.getLong(1)));
    }

    /** Below a day the offset stays as it was, which tells the two passes of a repeated hour apart. */
    private static Kernel inZone() {
        Remembered<TimeField> fields =
                TimeField.reader(Type.TIMESTAMPTZ, EnumSet.range(TimeField.MICROSECOND, TimeField.MILLENNIUM));
        Remembered<ZoneRules> zones = ZoneFunctions.reader(2);
        return Kernels.toLong(row -> {
            ZoneRules zone = zones.at(row);
            TimeField field = fields.at(row);
            long instant = row.getLong(1);
            if (!DateTimes.isFinite(instant)) {
                return instant;
            }
            long offset = Zones.offsetAt(zone, instant);
            long local = truncate(field, instant + offset);
            return DateTimes.checkTimestamp(
                    field.compareTo(TimeField.DAY) < 0 ? local - offset : Zones.instant(zone, local));
        });
    }

    private static Kernel ofIntervals() {
        Set<TimeField> supported = EnumSet.range(TimeField.MICROSECOND, TimeField.MILLENNIUM);
        supported.remove(TimeField.WEEK);
        Remembered<TimeField> field = TimeField.reader(Type.INTERVAL, supported);
        return Kernels.toInterval(row -> truncate(field.at(row), row.interval(1)));
    }

    private static long truncate(TimeField field, long timestamp) {
        if (!DateTimes.isFinite(timestamp)) {
            return timestamp;
        }
        long date = DateTimes.dateOf(timestamp);
        return switch (field) {
            case MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR, DAY ->
                timestamp - Math.floorMod(timestamp, field.micros());
            case WEEK -> DateTimes.timestamp(date - TimeField.weekday(date), 0);
            default -> DateTimes.timestamp(firstDay(field, date), 0);
        };
    }

    private static long firstDay(TimeField field, long date) {
        long fields = DateTimes.packedFields(date);
        // Centuries and millennia start in years that end in 1.
        int firstYear = field == TimeField.CENTURY || field == TimeField.MILLENNIUM ? 1 : 0;
        int months = (DateTimes.year(fields) - firstYear) * Interval.MONTHS_PER_YEAR + DateTimes.month(fields) - 1;
        months -= Math.floorMod(months, field.months());
        return DateTimes.days(
                Math.floorDiv(months, Interval.MONTHS_PER_YEAR) + firstYear,
                Math.floorMod(months, Interval.MONTHS_PER_YEAR) + 1,
                1);
    }

    private static Interval truncate(TimeField field, Interval span) {
        if (!span.isFinite()) {
            return span;
        }
        return switch (field) {
            case MICROSECOND, MILLISECOND, SECOND, MINUTE, HOUR ->
                new Interval(span.months(), span.days(), span.micros() - span.micros() % field.micros());
            case DAY -> new Interval(span.months(), span.days(), 0);
            default -> new Interval(span.months() - span.months() % field.months(), 0, 0);
        };
    }
}
