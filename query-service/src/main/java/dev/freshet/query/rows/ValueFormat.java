package dev.freshet.query.rows;

import dev.freshet.columns.json.JsonForm;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;

/** How values appear in JSON. Each is a {@link JsonForm} of a column, or of a column made from it. */
public enum ValueFormat {
    JSON,
    TEXT;

    JsonForm form(Type type) {
        return JsonForm.of(this == JSON ? type : Type.TEXT);
    }

    /** The column for {@link #form} to write. */
    public Column shown(Column column, Type type) {
        if (this == JSON) {
            return column;
        }
        TextForm form = TextForm.of(type);
        BytesColumn.Builder texts = new BytesColumn.Builder(column.size());
        for (int row = 0; row < column.size(); row++) {
            form.format(column, row, texts);
        }
        return texts.build();
    }
}
