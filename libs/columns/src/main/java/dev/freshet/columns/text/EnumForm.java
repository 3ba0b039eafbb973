package dev.freshet.columns.text;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.EnumLabels;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;

/** Exactly the labels that the type lists. */
final class EnumForm extends TextForm {
    private final EnumLabels labels;

    EnumForm(Type type) {
        super(type);
        labels = new EnumLabels(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        labels.position(bytes, from, to);
        ((BytesColumn.Builder) out).appendBytes(bytes, from, to);
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        writeStored(column, row, out);
    }
}
