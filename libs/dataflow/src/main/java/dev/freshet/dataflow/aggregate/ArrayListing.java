package dev.freshet.dataflow.aggregate;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.value.ArrayValue.Dimension;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.dataflow.plan.AggregateFunction;
import java.util.ArrayList;
import java.util.List;

/** {@code array_agg}. Arrays are stacked into one with a dimension more. */
final class ArrayListing extends Listing {
    private static final int MAX_DIMENSIONS = 6;

    private final boolean ofArrays;
    private final Type arrayType;
    private final ArrayForm form;

    ArrayListing(Type argument) {
        ofArrays = argument.kind() == Kind.ARRAY;
        arrayType = AggregateFunction.ARRAY_AGG.resultType(List.of(argument));
        form = new ArrayForm(arrayType);
    }

    @Override
    boolean skipsNulls() {
        return false;
    }

    @Override
    void appendOfRows(Batch rows, ColumnBuilder out) {
        checkSize(rows);
        Column values = rows.column(0);
        ColumnBuilder elements = ColumnBuilder.of(arrayType.elementType().layout(), rows.size());
        List<Dimension> inner = List.of();
        int length = 0;
        for (int row = 0; row < rows.size(); row++) {
            ArrayValue array = ofArrays ? slice(values, row, inner) : null;
            inner = array == null ? inner : array.dimensions();
            for (long copy = 0; copy < rows.diff(row); copy++, length++) {
                if (array == null) {
                    elements.append(values, row);
                } else {
                    elements.appendRange(array.elements(), 0, array.elements().size());
                }
            }
        }
        List<Dimension> dimensions = new ArrayList<>(inner);
        dimensions.add(0, new Dimension(1, length));
        form.append(new ArrayValue(dimensions, elements.build()), (BytesColumn.Builder) out);
    }

    /** @param expected the dimensions of the arrays before it; none if it is the first */
    private ArrayValue slice(Column arrays, int row, List<Dimension> expected) {
        if (arrays.isNull(row)) {
            throw invalid("cannot accumulate null arrays");
        }
        ArrayValue array = form.read(arrays, row);
        if (!expected.isEmpty() && !expected.equals(array.dimensions())) {
            throw invalid("cannot accumulate arrays of different dimensionality");
        } else if (array.dimensions().isEmpty()) {
            throw invalid("cannot accumulate empty arrays");
        } else if (array.dimensions().size() == MAX_DIMENSIONS) {
            throw invalid("number of array dimensions exceeds the maximum allowed (" + MAX_DIMENSIONS + ")");
        }
        return array;
    }
}
