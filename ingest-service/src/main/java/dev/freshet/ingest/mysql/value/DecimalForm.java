package dev.freshet.ingest.mysql.value;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decimals, with all the digits of their scale. */
final class DecimalForm extends ValueForm {
    private final int precision;
    private final int scale;

    DecimalForm(int precision, int scale) {
        super(Type.numeric(precision, scale));
        this.precision = precision;
        this.scale = scale;
    }

    @Override
    public void appendCell(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        append(
                AbstractRowsEventDataDeserializer.asBigDecimal(precision, scale, Arrays.copyOfRange(bytes, from, to)),
                out);
    }

    @Override
    public void appendSelected(ResultSet row, int index, BytesColumn.Builder out) throws SQLException {
        append(row.getBigDecimal(index), out);
    }

    private void append(@Nullable BigDecimal value, BytesColumn.Builder out) {
        out.appendString(value == null ? null : value.setScale(scale).toPlainString());
    }
}
