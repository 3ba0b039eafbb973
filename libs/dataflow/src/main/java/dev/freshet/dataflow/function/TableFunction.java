package dev.freshet.dataflow.function;

import dev.freshet.columns.type.Type;
import java.util.List;
import java.util.function.Function;

/**
 * One form of a function that gives rows.
 *
 * @param strict whether a NULL argument gives no rows, without a call
 * @param implementation given the types of one call's arguments, opens a cursor for each of their rows
 */
record TableFunction(
        Signature accepts,
        List<Output> outputs,
        String description,
        boolean strict,
        Function<List<Type>, Function<Row, Cursor>> implementation)
        implements Overloads.Candidate {
    record Output(String name, Slot slot) {}

    /** A strict function of one column, which is named after it. */
    static TableFunction of(
            String name,
            List<Slot> slots,
            Slot result,
            String description,
            Function<List<Type>, Function<Row, Cursor>> implementation) {
        return new TableFunction(
                new Signature(name, slots, false),
                List.of(new Output(name, result)),
                description,
                true,
                implementation);
    }
}
