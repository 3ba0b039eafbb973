package dev.freshet.dataflow.window;

import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.plan.WindowCall;
import java.util.List;

/** Lag and lead. */
final class Neighbour implements Calculation {
    private final List<Integer> arguments;
    private final long distance;

    Neighbour(WindowCall.Positional call) {
        long number = Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, call.number()));
        this.arguments = call.arguments();
        this.distance = call.function() == WindowCall.Function.LAG ? -number : number;
    }

    @Override
    public Column results(Stretch stretch) {
        Column values = stretch.rows.column(arguments.get(0));
        ColumnBuilder results = values.newBuilder(stretch.size());
        for (int row = 0; row < stretch.size(); row++) {
            long place = row + distance;
            stretch.needs(row, place);
            if (place >= stretch.partitions.start(row) && place < stretch.partitions.end(row)) {
                results.append(values, (int) place);
            } else if (arguments.size() > 1) {
                results.append(stretch.rows.column(arguments.get(1)), row);
            } else {
                results.appendNull();
            }
        }
        return results.build();
    }
}
