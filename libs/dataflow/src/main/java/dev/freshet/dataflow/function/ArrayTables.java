package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ARRAY;
import static dev.freshet.dataflow.function.Slot.Polymorphic.ANY_ELEMENT;
import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.INTEGER;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import java.util.List;
import java.util.function.Function;

/** The table functions that take an array apart. */
final class ArrayTables {
    private ArrayTables() {}

    static List<TableFunction> forms() {
        String subscripts = "The subscripts of one dimension of an array, backwards if the third argument is true.";
        return List.of(
                TableFunction.of(
                        "unnest", List.of(ANY_ARRAY), ANY_ELEMENT, "An array's elements.", ArrayTables::elements),
                TableFunction.of(
                        "generate_subscripts",
                        List.of(ANY_ARRAY, INTEGER),
                        INTEGER,
                        subscripts,
                        ArrayTables::subscripts),
                TableFunction.of(
                        "generate_subscripts",
                        List.of(ANY_ARRAY, INTEGER, BOOLEAN),
                        INTEGER,
                        subscripts,
                        ArrayTables::subscripts));
    }

    private static Function<Row, Cursor> elements(List<Type> types) {
        ArrayForm form = new ArrayForm(types.get(0));
        return row -> Cursors.over(form.read(row.column(0), row.index(0)).elements());
    }

    private static Function<Row, Cursor> subscripts(List<Type> types) {
        ArrayForm form = new ArrayForm(types.get(0));
        return row -> {
            List<ArrayValue.Dimension> dimensions =
                    form.read(row.column(0), row.index(0)).dimensions();
            if (row.getLong(1) < 1 || row.getLong(1) > dimensions.size()) {
                return Cursors.empty();
            }
            ArrayValue.Dimension dimension = dimensions.get((int) row.getLong(1) - 1);
            return row.argumentCount() > 2 && row.getLong(2) != 0
                    ? Cursors.counting(dimension.upperBound(), dimension.lowerBound(), -1)
                    : Cursors.counting(dimension.lowerBound(), dimension.upperBound(), 1);
        };
    }
}
