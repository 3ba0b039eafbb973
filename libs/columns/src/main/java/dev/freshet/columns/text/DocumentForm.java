package dev.freshet.columns.text;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;

/** {@code json}, which is checked and kept as written, and {@code jsonb}, which is normalised. */
final class DocumentForm extends TextForm {
    DocumentForm(Type type) {
        super(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        BytesColumn.Builder values = (BytesColumn.Builder) out;
        if (type.kind() == Kind.JSONB) {
            JsonText.append(JsonText.parse(bytes, from, to), values);
        } else {
            JsonText.check(bytes, from, to);
            values.appendBytes(bytes, from, to);
        }
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        writeStored(column, row, out);
    }
}
