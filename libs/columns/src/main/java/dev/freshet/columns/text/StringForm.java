package dev.freshet.columns.text;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Utf8;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;

/** Text of any length, of at most n characters, or padded to n. */
final class StringForm extends TextForm {
    private final int maxCharacters;
    private final int paddedCharacters;

    StringForm(Type type) {
        super(type);
        boolean limited = !type.modifiers().isEmpty();
        maxCharacters = limited ? type.modifiers().get(0) : Integer.MAX_VALUE;
        paddedCharacters = limited && type.kind() == Kind.CHAR ? maxCharacters : 0;
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        int characters = Utf8.check(bytes, from, to);
        int end = to;
        // Only spaces may be cut off.
        for (; characters > maxCharacters; characters--) {
            end--;
            if (bytes[end] != ' ') {
                throw new FreshetException(ErrorCode.OUT_OF_RANGE, "value too long for type " + type);
            }
        }
        BytesColumn.Builder values = (BytesColumn.Builder) out;
        values.write(bytes, from, end);
        for (; characters < paddedCharacters; characters++) {
            values.write((byte) ' ');
        }
        values.endValue();
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        writeStored(column, row, out);
    }
}
