package dev.freshet.columns.order;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.Column;
import java.util.List;

/** Arrays by their elements, a NULL one greatest; then by how many there are; then by shape; then by lower bounds. */
final class ArrayOrder implements ValueOrder {
    private final ArrayForm form;
    private final ValueOrder elementOrder;

    ArrayOrder(Type type) {
        form = new ArrayForm(type);
        elementOrder = ValueOrder.of(type.elementType());
    }

    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        if (left.compareExact(leftRow, right, rightRow) == 0) {
            return 0;
        }
        ArrayValue first = form.read(left, leftRow);
        ArrayValue second = form.read(right, rightRow);
        int byElements = compareElements(first.elements(), second.elements());
        return byElements != 0 ? byElements : compareShapes(first.dimensions(), second.dimensions());
    }

    @Override
    public long prefix(Column column, int row) {
        Column elements = form.read(column, row).elements();
        if (elements.size() == 0) {
            return Long.MIN_VALUE;
        }
        return elements.isNull(0) ? Long.MAX_VALUE : elementOrder.prefix(elements, 0);
    }

    @Override
    public boolean prefixDecides() {
        return false;
    }

    @Override
    public boolean equalMeansIdentical() {
        return elementOrder.equalMeansIdentical();
    }

    private int compareElements(Column first, Column second) {
        for (int index = 0; index < Math.min(first.size(), second.size()); index++) {
            int order = first.isNull(index) || second.isNull(index)
                    ? Boolean.compare(first.isNull(index), second.isNull(index))
                    : elementOrder.compare(first, index, second, index);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(first.size(), second.size());
    }

    private static int compareShapes(List<ArrayValue.Dimension> first, List<ArrayValue.Dimension> second) {
        int order = Integer.compare(first.size(), second.size());
        for (int index = 0; order == 0 && index < first.size(); index++) {
            order = Integer.compare(first.get(index).length(), second.get(index).length());
        }
        for (int index = 0; order == 0 && index < first.size(); index++) {
            order = Integer.compare(
                    first.get(index).lowerBound(), second.get(index).lowerBound());
        }
        return order;
    }
}
