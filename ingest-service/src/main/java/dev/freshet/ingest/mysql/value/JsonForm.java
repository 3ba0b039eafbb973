package dev.freshet.ingest.mysql.value;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.BytesColumn;

/** MySQL's JSON, which it logs in a binary form and sends as text. Both are spelled anew as {@code jsonb}. */
final class JsonForm extends ValueForm {
    JsonForm() {
        super(Type.JSONB);
    }

    @Override
    public void appendCell(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        BytesColumn text = BinaryJson.toText(bytes, from, to);
        append(text.bytes(), text.end(0), out);
    }

    /** As a string, of which the driver gives the bytes. */
    @Override
    public String selection(String quotedColumn) {
        return "CONVERT(" + quotedColumn + " USING utf8mb4)";
    }

    @Override
    void appendSelected(byte[] bytes, BytesColumn.Builder out) {
        append(bytes, bytes.length, out);
    }

    private static void append(byte[] text, int length, BytesColumn.Builder out) {
        try {
            JsonText.append(JsonText.parse(text, 0, length), out);
        } catch (FreshetException notJsonb) {
            // Such as a string with U+0000. Whatever reads the row fails in the same way.
            out.appendBytes(text, 0, length);
        }
    }
}
