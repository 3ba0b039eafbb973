package dev.freshet.columns.text;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;

/** Prints {@code t} and {@code f}. A cast to text, which gives {@code true} and {@code false}, is another thing. */
final class BooleanForm extends TextForm {
    BooleanForm(Type type) {
        super(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        int only = to - from == 1 ? bytes[from] : 0;
        boolean value = only == 't' || (only != 'f' && read(new Spelling(type, bytes, from, to)));
        ((LongColumn.Builder) out).appendLong(value ? 1 : 0);
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        out.write((byte) (((LongColumn) column).get(row) != 0 ? 't' : 'f'));
    }

    private static boolean read(Spelling spelling) {
        return switch (spelling.folded()) {
            case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
            case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
            default -> throw spelling.invalid();
        };
    }
}
