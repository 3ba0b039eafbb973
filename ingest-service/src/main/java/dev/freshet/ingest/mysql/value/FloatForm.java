package dev.freshet.ingest.mysql.value;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Floats and doubles, exactly as they are stored. */
final class FloatForm extends ValueForm {
    private final TextForm text;

    FloatForm(Type type) {
        super(type);
        text = TextForm.of(type);
    }

    @Override
    public void appendCell(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        long bits = littleEndian(bytes, from, to);
        append(to - from == Float.BYTES ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits), out);
    }

    /** The server would print only six digits of a float, and round to a column's scale. */
    @Override
    public String selection(String quotedColumn) {
        return quotedColumn + " * 1e0";
    }

    @Override
    public void appendSelected(ResultSet row, int index, BytesColumn.Builder out) throws SQLException {
        double value = row.getDouble(index);
        if (row.wasNull()) {
            out.appendNull();
        } else {
            append(value, out);
        }
    }

    private void append(double value, BytesColumn.Builder out) {
        LongColumn.Builder one = new LongColumn.Builder(1);
        // MariaDB stores a negative zero, and sends it without its sign.
        one.appendDouble(value == 0 ? 0 : value);
        text.format(one.build(), 0, out);
    }
}
