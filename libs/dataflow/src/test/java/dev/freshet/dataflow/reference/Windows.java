package dev.freshet.dataflow.reference;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.sort.SortKey;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Top-k and window functions, each row on its own, from a list of every copy in its partition. */
final class Windows {
    private final Plan.Window plan;
    private final List<Type> types;
    private final List<List<String>> rows;

    /** Each row's group of peers, numbered from 0. */
    private final int[] groups;

    private Windows(Plan.Window plan, Bag partition) {
        this.plan = plan;
        this.types = partition.types();
        this.rows = copies(partition, plan.order());
        this.groups = new int[rows.size()];
        Comparator<List<String>> peers = Orders.byKeys(types, plan.order());
        for (int row = 1; row < groups.length; row++) {
            groups[row] = groups[row - 1] + Integer.signum(peers.compare(rows.get(row), rows.get(row - 1)));
        }
    }

    static void top(Plan.TopK plan, Bag group, Bag out) {
        List<List<String>> rows = copies(group, plan.order());
        Comparator<List<String>> peers = Orders.byKeys(group.types(), plan.order());
        List<String> last = null;
        for (long row = plan.offset(); row < rows.size(); row++) {
            List<String> values = rows.get((int) row);
            if (row - plan.offset() < plan.count()
                    || (plan.withTies() && last != null && peers.compare(last, values) == 0)) {
                out.add(values, 1);
                last = values;
            }
        }
    }

    /** A total of the whole partition that fails is one error, and takes all its rows. Any other takes its own row. */
    static void window(Plan.Window plan, Bag partition, Bag out, Consumer<FreshetException> errors) {
        Windows windows = new Windows(plan, partition);
        boolean totalsFail = false;
        try {
            plan.calls().stream().filter(windows::isTotal).forEach(call -> windows.compute(call, 0));
        } catch (FreshetException failure) {
            errors.accept(failure);
            totalsFail = true;
        }
        for (int row = 0; row < windows.rows.size(); row++) {
            List<String> values = new ArrayList<>(windows.rows.get(row));
            try {
                for (WindowCall call : plan.calls()) {
                    values.add(totalsFail && windows.isTotal(call) ? Bag.NULL : windows.compute(call, row));
                }
                out.add(values, totalsFail ? 0 : 1);
            } catch (FreshetException failure) {
                errors.accept(failure);
            }
        }
    }

    private static List<List<String>> copies(Bag bag, List<SortKey> order) {
        List<List<String>> rows = new ArrayList<>();
        bag.sorted(order).counts().forEach((row, copies) -> rows.addAll(Collections.nCopies(copies.intValue(), row)));
        return rows;
    }

    private boolean isTotal(WindowCall call) {
        if (!(call instanceof WindowCall.Aggregated aggregated)
                || aggregated.aggregate().function().isOrderSensitive()) {
            return false;
        }
        Frame frame = aggregated.frame();
        boolean allPeers = plan.order().isEmpty() && frame.unit() != Frame.Unit.ROWS;
        return frame.exclusion() == Frame.Exclusion.NO_OTHERS
                && Stream.of(frame.start(), frame.end())
                        .allMatch(bound -> bound.edge() == Frame.Edge.CURRENT_ROW ? allPeers : bound.offset() == null);
    }

    private String compute(WindowCall call, int row) {
        if (call instanceof WindowCall.Aggregated aggregated) {
            return aggregate(aggregated.aggregate(), frame(aggregated.frame(), row));
        }
        WindowCall.Positional positional = (WindowCall.Positional) call;
        long before = Arrays.stream(groups).filter(group -> group < groups[row]).count();
        long through =
                Arrays.stream(groups).filter(group -> group <= groups[row]).count();
        List<Integer> frame = frame(positional.frame(), row);
        return switch (positional.function()) {
            case ROW_NUMBER -> Long.toString(row + 1L);
            case RANK -> Long.toString(before + 1);
            case DENSE_RANK -> Long.toString(groups[row] + 1L);
            case PERCENT_RANK -> fraction(before, Math.max(1, rows.size() - 1));
            case CUME_DIST -> fraction(through, rows.size());
            case NTILE -> {
                // Dealing the rows out like cards gives each bucket its size.
                long[] dealt = LongStream.range(0, rows.size())
                        .map(card -> card % positional.number())
                        .sorted()
                        .toArray();
                yield Long.toString(dealt[row] + 1);
            }
            case LAG -> neighbour(positional, row, row - positional.number());
            case LEAD -> neighbour(positional, row, row + positional.number());
            case FIRST_VALUE -> member(positional, frame, 0);
            case LAST_VALUE -> member(positional, frame, frame.size() - 1);
            case NTH_VALUE -> member(positional, frame, positional.number() - 1);
        };
    }

    /** The frame's rows get a last column that numbers them, for the aggregates that list them. */
    private String aggregate(Aggregate aggregate, List<Integer> frame) {
        Bag members =
                new Bag(Stream.concat(types.stream(), Stream.of(Type.BIGINT)).toList());
        frame.forEach(row -> members.add(
                Stream.concat(rows.get(row).stream(), Stream.of(row.toString())).toList(), 1));
        List<SortKey> order = List.of(SortKey.ascending(types.size()));
        return Aggregates.compute(
                new Aggregate(aggregate.function(), aggregate.arguments(), false, aggregate.filter(), order), members);
    }

    private static String fraction(long part, long whole) {
        return Bag.canonical(Type.DOUBLE, Double.toString((double) part / whole));
    }

    private String neighbour(WindowCall.Positional call, int row, long other) {
        if (other >= 0 && other < rows.size()) {
            return rows.get((int) other).get(call.arguments().get(0));
        }
        return call.arguments().size() > 1 ? rows.get(row).get(call.arguments().get(1)) : Bag.NULL;
    }

    private String member(WindowCall.Positional call, List<Integer> frame, long index) {
        return index < 0 || index >= frame.size()
                ? Bag.NULL
                : rows.get(frame.get((int) index)).get(call.arguments().get(0));
    }

    private List<Integer> frame(Frame frame, int row) {
        return IntStream.range(0, rows.size())
                .filter(other -> side(frame.unit(), frame.start(), row, other) >= 0
                        && side(frame.unit(), frame.end(), row, other) <= 0)
                .filter(other -> switch (frame.exclusion()) {
                    case NO_OTHERS -> true;
                    case CURRENT_ROW -> other != row;
                    case GROUP -> groups[other] != groups[row];
                    case TIES -> other == row || groups[other] != groups[row];
                })
                .boxed()
                .toList();
    }

    /** Whether another row lies before, at or after one of a row's bounds. */
    private long side(Frame.Unit unit, Frame.Bound bound, int row, int other) {
        long distance = unit == Frame.Unit.ROWS ? other - row : groups[other] - groups[row];
        if (!(bound.offset() instanceof Expression.Literal offset)) {
            return bound.edge() == Frame.Edge.CURRENT_ROW
                    ? distance
                    : bound.edge() == Frame.Edge.UNBOUNDED_PRECEDING ? 1 : -1;
        }
        BigDecimal shift = new BigDecimal(offset.text());
        shift = bound.edge() == Frame.Edge.PRECEDING ? shift.negate() : shift;
        if (unit != Frame.Unit.RANGE) {
            return distance - shift.longValue();
        }
        SortKey key = plan.order().get(0);
        String base = rows.get(row).get(key.column());
        String value = rows.get(other).get(key.column());
        if (!Collections.disjoint(List.of(base, value), List.of(Bag.NULL, "NaN", "Infinity", "-Infinity"))) {
            return distance;
        }
        int sign = key.descending() ? -1 : 1;
        if (types.get(key.column()).kind() == Kind.DOUBLE) {
            return sign
                    * (long) Math.signum(
                            Double.parseDouble(value) - (Double.parseDouble(base) + sign * shift.doubleValue()));
        }
        return new BigDecimal(value)
                .subtract(new BigDecimal(base))
                .multiply(BigDecimal.valueOf(sign))
                .compareTo(shift);
    }
}
