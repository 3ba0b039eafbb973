package dev.freshet.ingest.mysql.value;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Numerics;
import dev.freshet.columns.vector.BytesColumn;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * Dates and times. They pass through no calendar, since the server can hold a day that none has. Such a one keeps its
 * digits, except that the date of all zeros is NULL.
 */
final class TemporalForm extends ValueForm {
    private static final int MICROS_DIGITS = 6;

    TemporalForm(Type type) {
        super(type);
    }

    @Override
    public void appendCell(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        append(
                switch (type().kind()) {
                    case DATE -> date(littleEndian(bytes, from, to));
                    case TIMESTAMP -> Fields.ofDateTime(packed(bytes, from, to, 5));
                    case TIMESTAMPTZ -> timestamp(bytes, from, to);
                    default -> Fields.ofTime(packed(bytes, from, to, 3));
                },
                out);
    }

    /** As a string, which the driver leaves alone. */
    @Override
    public String selection(String quotedColumn) {
        return "CONCAT(" + quotedColumn + ")";
    }

    @Override
    void appendSelected(byte[] bytes, BytesColumn.Builder out) {
        int[] numbers = new int[7];
        boolean negative = bytes[0] == '-';
        int field = type().kind() == Kind.INTERVAL ? 3 : 0;
        int fractionDigits = 0;
        for (int at = negative ? 1 : 0; at < bytes.length; at++) {
            if (bytes[at] < '0' || bytes[at] > '9') {
                field++;
            } else {
                numbers[field] = numbers[field] * 10 + bytes[at] - '0';
                fractionDigits += field == 6 ? 1 : 0;
            }
        }
        for (; fractionDigits < MICROS_DIGITS; fractionDigits++) {
            numbers[6] *= 10;
        }
        append(
                new Fields(
                        negative, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5], numbers[6]),
                out);
    }

    private void append(Fields value, BytesColumn.Builder out) {
        Kind kind = type().kind();
        if (kind != Kind.INTERVAL) {
            if (value.equals(Fields.ZERO)) {
                out.appendNull();
                return;
            }
            value.writeDate(out);
        }
        if (kind != Kind.DATE) {
            out.writeAscii(kind == Kind.INTERVAL ? "" : " ");
            value.writeTime(out);
            writeFraction(value.micros(), out);
        }
        out.writeAscii(kind == Kind.TIMESTAMPTZ ? "+00" : "");
        out.endValue();
    }

    private static void writeFraction(int micros, BytesColumn.Builder out) {
        if (micros != 0) {
            int digits = micros;
            int width = MICROS_DIGITS;
            for (; digits % 10 == 0; width--) {
                digits /= 10;
            }
            out.write((byte) '.');
            out.writeDigits(digits, width);
        }
    }

    private static Fields date(long bits) {
        return new Fields(false, (int) (bits >> 9), (int) (bits >> 5 & 15), (int) (bits & 31), 0, 0, 0, 0);
    }

    private static Fields timestamp(byte[] bytes, int from, int to) {
        long seconds = bigEndian(bytes, from, from + 4);
        int micros = (int) micros(bigEndian(bytes, from + 4, to), to - from - 4);
        if (seconds == 0 && micros == 0) {
            return Fields.ZERO;
        }
        LocalDateTime utc = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
        return new Fields(
                false,
                utc.getYear(),
                utc.getMonthValue(),
                utc.getDayOfMonth(),
                utc.getHour(),
                utc.getMinute(),
                utc.getSecond(),
                micros);
    }

    /** A cell is one big-endian number with its top bit flipped: whole seconds, then up to three bytes of fraction. */
    private static long packed(byte[] bytes, int from, int to, int wholeBytes) {
        int fractionBytes = to - from - wholeBytes;
        int fractionBits = Byte.SIZE * fractionBytes;
        long signed = bigEndian(bytes, from, to) - (1L << (Byte.SIZE * (to - from) - 1));
        long magnitude = Math.abs(signed);
        long micros = micros(magnitude & ((1L << fractionBits) - 1), fractionBytes);
        return Long.signum(signed) * (magnitude >> fractionBits << Fields.MICROS_BITS | micros);
    }

    /** Each byte of a fraction holds two digits. */
    private static long micros(long fraction, int bytes) {
        return fraction * Numerics.powerOfTen(MICROS_DIGITS - 2 * bytes);
    }
}
