package dev.freshet.dataflow.temporal;

import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs an expression of {@code now()} backwards: for a bound, finds the times from which the expression is at least that.
 *
 * <p>It need not grow steadily: a month before 31 March at noon is earlier than a month before 30 March at midnight. So a
 * set of values is held as crossings, each a value at which the set begins (a positive diff) or ends (a negative one).
 * Each function in the expression only proposes where its operand may cause a crossing, and is itself evaluated there.
 */
public final class Clockwork {
    /** Far from any clock, and far enough inside the range of timestamps that moving it by centuries cannot fail. */
    private static final long HORIZON_DAYS = 1_000_000;

    /** The outermost first. */
    private final List<Gear> gears;

    private Clockwork(List<Gear> gears) {
        this.gears = gears;
    }

    /** Whether an expression of {@code now()} and constants can be run backwards. */
    public static boolean follows(Expression clock) {
        return of(clock).isPresent();
    }

    static Optional<Clockwork> of(Expression clock) {
        List<Gear> gears = new ArrayList<>();
        for (Expression part = clock; !(part instanceof Expression.Now); ) {
            Optional<Gear> gear = Gear.of(part);
            if (gear.isEmpty()) {
                return Optional.empty();
            }
            gears.add(gear.get());
            part = gear.get().operand();
        }
        return Optional.of(new Clockwork(gears));
    }

    /** Turns crossings of the expression's value into crossings of {@code now()}. */
    Crossings rewind(Crossings crossings) {
        Crossings current = crossings;
        for (Gear gear : gears) {
            current = rewind(gear, current);
        }
        return current;
    }

    private static Crossings rewind(Gear gear, Crossings outputs) {
        long horizon = HORIZON_DAYS * (gear.givesDate() ? 1 : DateTimes.MICROS_PER_DAY);
        Crossings inputs = new Crossings();
        Crossings proposals = new Crossings();
        for (int index = 0; index < outputs.size(); index++) {
            int origin = index;
            long value = outputs.value(index);
            if (value < -horizon) {
                inputs.add(outputs.row(index), Long.MIN_VALUE, outputs.diff(index));
            } else if (value <= horizon) {
                gear.propose(value).sorted().distinct().forEach(input -> proposals.add(origin, input, 0));
            }
        }
        LongColumn at = gear.apply(proposals.copyValues(0));
        LongColumn justBefore = gear.apply(proposals.copyValues(-1));
        for (int index = 0; index < proposals.size(); index++) {
            int origin = proposals.row(index);
            long bound = outputs.value(origin);
            int change = (at.get(index) >= bound ? 1 : 0) - (justBefore.get(index) >= bound ? 1 : 0);
            if (change != 0) {
                inputs.add(outputs.row(origin), proposals.value(index), change * outputs.diff(origin));
            }
        }
        return inputs;
    }
}
