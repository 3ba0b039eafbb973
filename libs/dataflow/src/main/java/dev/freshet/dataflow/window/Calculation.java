package dev.freshet.dataflow.window;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.operator.Wiring;
import dev.freshet.dataflow.plan.Aggregate;
import dev.freshet.dataflow.plan.Plan;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.List;

/** One window function. It is told at which column of an entry its carried values start. */
interface Calculation {
    static Calculation of(WindowCall call, Plan.Window plan, int carriedColumn, Wiring wiring) {
        List<Type> types = plan.input().types();
        if (call instanceof WindowCall.Aggregated aggregated) {
            Aggregate aggregate = aggregated.aggregate();
            Framing framing = new Framing(aggregated.frame(), plan, wiring);
            return switch (aggregate.function()) {
                case MIN, MAX, ANY_VALUE -> new MovingExtreme(aggregate, types, framing, carriedColumn);
                default ->
                    aggregate.function().isOrderSensitive()
                            ? new FrameListing(aggregate, types, framing)
                            : new MovingAggregate(aggregate, types, framing, carriedColumn);
            };
        }
        WindowCall.Positional positional = (WindowCall.Positional) call;
        return switch (positional.function()) {
            case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE -> new Ranking(positional, carriedColumn);
            case LAG, LEAD -> new Neighbour(positional);
            case FIRST_VALUE, NTH_VALUE ->
                new NthValue(positional, types, new Framing(positional.frame(), plan, wiring), carriedColumn);
            case LAST_VALUE ->
                new LastValue(positional, types, new Framing(positional.frame(), plan, wiring), carriedColumn);
        };
    }

    /** The result for each row. It tells the stretch what each one {@linkplain Stretch#needs needs}, and which fail. */
    Column results(Stretch stretch);

    /** None, unless it looks beyond the rows that it says it needs. */
    default List<Type> carriedTypes() {
        return List.of();
    }

    /**
     * What each entry carries. Each column follows from its value at the neighbouring entry on one side and from the two
     * rows, so once it agrees with what is stored, it does so from there on.
     */
    default List<Column> carry(Stretch stretch) {
        return List.of();
    }
}
