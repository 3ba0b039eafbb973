package dev.freshet.columns.text;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;

/** Dates. A time after one is checked and dropped. */
final class DateForm extends TextForm {
    DateForm(Type type) {
        super(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        long date = IsoReader.date(bytes, from, to);
        if (date == IsoReader.UNREAD) {
            date = Moment.read(new Spelling(type, bytes, from, to)).date();
        }
        ((LongColumn.Builder) out).appendLong(DateTimes.isFinite(date) ? DateTimes.checkDate(date) : date);
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        IsoWriter.date(((LongColumn) column).get(row), out);
    }
}
