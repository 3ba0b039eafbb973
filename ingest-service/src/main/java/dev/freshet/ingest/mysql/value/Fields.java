package dev.freshet.ingest.mysql.value;

import dev.freshet.columns.vector.BytesColumn;

/** The numbers of a date, a time or both, which need not make a real one. */
record Fields(boolean negative, int year, int month, int day, int hour, int minute, int second, int micros) {
    static final Fields ZERO = new Fields(false, 0, 0, 0, 0, 0, 0, 0);

    /** The low bits of the server's packed form. */
    static final int MICROS_BITS = 24;

    static Fields ofDateTime(long packed) {
        int months = bits(packed, 46, 17);
        return new Fields(
                false,
                months / 13,
                months % 13,
                bits(packed, 41, 5),
                bits(packed, 36, 5),
                bits(packed, 30, 6),
                bits(packed, 24, 6),
                bits(packed, 0, MICROS_BITS));
    }

    static Fields ofTime(long packed) {
        long magnitude = Math.abs(packed);
        return new Fields(
                packed < 0,
                0,
                0,
                0,
                bits(magnitude, 36, 10),
                bits(magnitude, 30, 6),
                bits(magnitude, 24, 6),
                bits(magnitude, 0, MICROS_BITS));
    }

    void writeDate(BytesColumn.Builder out) {
        out.writeDigits(year, 4);
        out.write((byte) '-');
        out.writeDigits(month, 2);
        out.write((byte) '-');
        out.writeDigits(day, 2);
    }

    /** Without the fraction. */
    void writeTime(BytesColumn.Builder out) {
        out.writeAscii(negative ? "-" : "");
        out.writeDigits(hour, hour < 100 ? 2 : 3);
        out.write((byte) ':');
        out.writeDigits(minute, 2);
        out.write((byte) ':');
        out.writeDigits(second, 2);
    }

    private static int bits(long packed, int lowest, int count) {
        return (int) (packed >> lowest) & ((1 << count) - 1);
    }
}
