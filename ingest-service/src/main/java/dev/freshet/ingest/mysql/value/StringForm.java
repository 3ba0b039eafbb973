package dev.freshet.ingest.mysql.value;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;

/** Text. Neither the binlog nor a query has the spaces that pad a {@code CHAR}. */
final class StringForm extends ValueForm {
    private final TextEncoding encoding;

    StringForm(Type type, TextEncoding encoding) {
        super(type);
        this.encoding = encoding;
    }

    @Override
    public void appendCell(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        encoding.append(bytes, from, to, out);
    }
}
