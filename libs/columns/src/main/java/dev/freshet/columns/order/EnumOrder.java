package dev.freshet.columns.order;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.EnumLabels;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;

/** Labels by their position in the type. */
final class EnumOrder implements ValueOrder {
    private final EnumLabels labels;
    private final boolean renamed;

    EnumOrder(Type type) {
        labels = new EnumLabels(type);
        renamed = !type.formerLabels().isEmpty();
    }

    @Override
    public int compare(Column left, int leftRow, Column right, int rightRow) {
        return Long.compare(prefix(left, leftRow), prefix(right, rightRow));
    }

    @Override
    public long prefix(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        return labels.position(values.bytes(), values.start(row), values.end(row));
    }

    @Override
    public boolean prefixDecides() {
        return true;
    }

    @Override
    public boolean equalMeansIdentical() {
        return !renamed;
    }
}
