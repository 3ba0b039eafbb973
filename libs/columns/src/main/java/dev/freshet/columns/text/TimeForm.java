package dev.freshet.columns.text;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;

/** Times of day, up to and including 24:00. */
final class TimeForm extends TextForm {
    private final int precision;

    TimeForm(Type type) {
        super(type);
        precision = DateTimes.precision(type);
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        long time = IsoReader.time(bytes, from, to);
        if (time == IsoReader.UNREAD) {
            time = Moment.readTime(new Spelling(type, bytes, from, to));
        }
        ((LongColumn.Builder) out).appendLong(DateTimes.round(time, precision));
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        IsoWriter.clock(((LongColumn) column).get(row), out);
    }
}
