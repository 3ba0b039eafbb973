package dev.freshet.dataflow.temporal;

import static dev.freshet.columns.value.DateTimes.MICROS_PER_DAY;

import dev.freshet.columns.text.Zones;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Constants;
import dev.freshet.dataflow.expression.Evaluator;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.expression.Expressions;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One function on the way from {@code now()} to what a filter compares: of one date or timestamp, and constants. */
final class Gear {
    private static final Set<Kind> MOMENTS = EnumSet.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ);

    /** A day that a shorter month lacks becomes that month's last, which is at most three days off. */
    private static final int CLAMPED_DAYS = 4;

    private final Expression operand;
    private final Type result;
    private final Evaluator function;
    private final LongFunction<LongStream> proposals;

    private Gear(Expression whole, Expression operand, LongFunction<LongStream> proposals) {
        this.operand = operand;
        this.result = whole.type();
        this.function = Evaluator.of(List.of(Expressions.mapChildren(
                whole, child -> child.equals(operand) ? new Expression.ColumnRef(0, operand.type()) : child)));
        this.proposals = proposals;
    }

    static Optional<Gear> of(Expression whole) {
        List<Expression> children =
                Expressions.children(whole).stream().map(Constants::fold).toList();
        List<Expression> moving = Expressions.children(whole).stream()
                .filter(child -> !Constants.isConstant(child))
                .toList();
        if (moving.size() != 1
                || !MOMENTS.contains(whole.type().kind())
                || !MOMENTS.contains(moving.get(0).type().kind())) {
            return Optional.empty();
        }
        Expression operand = moving.get(0);
        List<Expression.Literal> constants = children.stream()
                .filter(Expression.Literal.class::isInstance)
                .map(Expression.Literal.class::cast)
                .filter(literal -> literal.text() != null)
                .toList();
        if (constants.size() != children.size() - 1) {
            return Optional.empty();
        }
        return proposals(whole, operand, constants).map(ofMicros -> new Gear(whole, operand, ofMicros));
    }

    Expression operand() {
        return operand;
    }

    boolean givesDate() {
        return result.kind() == Kind.DATE;
    }

    /** Operands among which are all those at which the result reaches {@code value} or falls back below it. */
    LongStream propose(long value) {
        LongStream micros = proposals.apply(givesDate() ? value * MICROS_PER_DAY : value);
        return operand.type().kind() == Kind.DATE ? micros.map(at -> -Math.floorDiv(-at, MICROS_PER_DAY)) : micros;
    }

    LongColumn apply(LongColumn operands) {
        Evaluator.Values values = function.evaluate(Batch.inserting(List.of(operands), operands.size()));
        values.failures().throwFirst();
        return (LongColumn) values.columns().get(0);
    }

    /** Dates count as their midnights here. */
    private static Optional<LongFunction<LongStream>> proposals(
            Expression whole, Expression operand, List<Expression.Literal> constants) {
        if (whole instanceof Expression.Cast && DateTimes.precision(whole.type()) == DateTimes.MAX_PRECISION) {
            return Optional.of(LongStream::of);
        }
        if (!(whole instanceof Expression.Call call) || constants.size() != 1) {
            return Optional.empty();
        }
        Expression.Literal constant = constants.get(0);
        return switch (call.name()) {
            case "+" -> span(constant).map(span -> value -> beforeShift(value, span, 1));
            case "-" -> span(constant).map(span -> value -> beforeShift(value, span, -1));
            case "date_trunc" -> nextBoundary(call, operand);
            case "timezone" -> zone(constant).map(zone -> value -> aroundZone(value, zone));
            default -> Optional.empty();
        };
    }

    private static Optional<Interval> span(Expression.Literal constant) {
        Column value = Constants.evaluate(constant);
        Interval span = switch (constant.type().kind()) {
            case INTERVAL -> Interval.read(value, 0);
            case INTEGER -> new Interval(0, (int) ((LongColumn) value).get(0), 0);
            case TIME -> new Interval(0, 0, ((LongColumn) value).get(0));
            default -> Interval.INFINITY;
        };
        double days = Math.abs(span.months() * 31.0)
                + Math.abs((double) span.days())
                + Math.abs(span.micros() / (double) MICROS_PER_DAY);
        return days < 200_000 ? Optional.of(span) : Optional.empty();
    }

    /** Months are added first, and keep the time of day. */
    private static LongStream beforeShift(long value, Interval span, int sign) {
        long afterMonths = value - sign * (span.days() * MICROS_PER_DAY + span.micros());
        if (span.months() == 0) {
            return LongStream.of(afterMonths);
        }
        long date = DateTimes.fromLocalDate(
                DateTimes.toLocalDate(DateTimes.dateOf(afterMonths)).minusMonths((long) sign * span.months()));
        return LongStream.rangeClosed(date - CLAMPED_DAYS, date + CLAMPED_DAYS)
                .flatMap(day ->
                        LongStream.of(day * MICROS_PER_DAY, day * MICROS_PER_DAY + DateTimes.timeOf(afterMonths)));
    }

    /** The next boundary of every field, of which only the right one will prove to be a crossing. */
    private static Optional<LongFunction<LongStream>> nextBoundary(Expression.Call call, Expression operand) {
        Set<String> fields = Set.of("second", "minute", "hour", "day", "week", "month", "quarter", "year");
        if (!(call.arguments().get(0) instanceof Expression.Literal field)
                || !call.arguments().get(1).equals(operand)
                || !fields.contains(String.valueOf(field.text()).toLowerCase(Locale.ROOT))) {
            return Optional.empty();
        }
        return Optional.of(value -> {
            LocalDate day = DateTimes.toLocalDate(-Math.floorDiv(-value, MICROS_PER_DAY));
            LocalDate month = day.minusDays(1).with(TemporalAdjusters.firstDayOfNextMonth());
            return LongStream.concat(
                    LongStream.of(
                                    DateTimes.MICROS_PER_SECOND,
                                    DateTimes.MICROS_PER_MINUTE,
                                    DateTimes.MICROS_PER_HOUR,
                                    MICROS_PER_DAY)
                            .map(unit -> -Math.floorDiv(-value, unit) * unit),
                    Stream.of(
                                    day.with(TemporalAdjusters.nextOrSame(DayOfWeek.MONDAY)),
                                    month,
                                    month.plusMonths(Math.floorMod(1 - month.getMonthValue(), 3)),
                                    month.plusMonths(Math.floorMod(1 - month.getMonthValue(), 12)))
                            .mapToLong(start -> DateTimes.fromLocalDate(start) * MICROS_PER_DAY));
        });
    }

    private static Optional<ZoneRules> zone(Expression.Literal name) {
        return Optional.ofNullable(name.text())
                .filter(text -> name.type().kind() != Kind.INTERVAL)
                .map(Zones::named);
    }

    /** In either direction: the value moved by each offset that is in force nearby, and where those offsets change. */
    private static LongStream aroundZone(long value, ZoneRules zone) {
        long epoch = DateTimes.fromUnixMicros(0);
        Instant from = Instant.ofEpochSecond((value - epoch) / DateTimes.MICROS_PER_SECOND)
                .minus(Duration.ofDays(2));
        ZoneOffsetTransition next = zone.nextTransition(from);
        long[] offsets = next == null
                ? new long[] {zone.getOffset(from).getTotalSeconds()}
                : new long[] {
                    0,
                    next.getOffsetBefore().getTotalSeconds(),
                    next.getOffsetAfter().getTotalSeconds()
                };
        LongStream moments = next == null
                ? LongStream.of(value)
                : LongStream.of(value, epoch + next.toEpochSecond() * DateTimes.MICROS_PER_SECOND);
        return moments.flatMap(moment -> LongStream.of(offsets)
                .flatMap(seconds -> LongStream.of(
                        moment - seconds * DateTimes.MICROS_PER_SECOND,
                        moment + seconds * DateTimes.MICROS_PER_SECOND)));
    }
}
