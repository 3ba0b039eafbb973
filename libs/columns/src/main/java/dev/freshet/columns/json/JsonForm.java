package dev.freshet.columns.json;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;

/** One type's values as PostgreSQL's {@code to_json} gives them. Immutable. */
public interface JsonForm {
    static JsonForm of(Type type) {
        throw new UnsupportedOperationException(type.toString());
    }

    /** Writes a value, or {@code null} for NULL, without ending the value in {@code out}. */
    void write(Column column, int row, BytesColumn.Builder out);
}
