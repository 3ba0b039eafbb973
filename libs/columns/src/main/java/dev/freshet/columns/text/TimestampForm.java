package dev.freshet.columns.text;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;

/** Timestamps. The type without a time zone checks a zone in its input, and ignores it. */
final class TimestampForm extends TextForm {
    private final int precision;
    private final boolean zoned;

    TimestampForm(Type type) {
        super(type);
        precision = DateTimes.precision(type);
        zoned = type.kind() == Kind.TIMESTAMPTZ;
    }

    @Override
    public void parse(byte[] bytes, int from, int to, ColumnBuilder out) {
        long timestamp = IsoReader.timestamp(bytes, from, to);
        if (timestamp == IsoReader.UNREAD) {
            timestamp = read(new Spelling(type, bytes, from, to));
        }
        if (DateTimes.isFinite(timestamp)) {
            timestamp = DateTimes.checkTimestamp(DateTimes.round(timestamp, precision));
        }
        ((LongColumn.Builder) out).appendLong(timestamp);
    }

    @Override
    public void write(Column column, int row, BytesColumn.Builder out) {
        IsoWriter.timestamp(((LongColumn) column).get(row), ' ', zoned ? "+00" : "", out);
    }

    private long read(Spelling spelling) {
        Moment moment = Moment.read(spelling);
        if (!DateTimes.isFinite(moment.date())) {
            return moment.date();
        }
        return DateTimes.timestamp(moment.date(), moment.time() - (zoned ? moment.offsetMicros() : 0));
    }
}
