package dev.freshet.ingest.mysql.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import java.util.List;
import java.util.StringJoiner;

/** Integers, and the types that are stored as one. */
class IntegerForm extends ValueForm {
    static final Type UNSIGNED_LONG = Type.numeric(20, 0);

    private final boolean unsigned;

    IntegerForm(Type type, boolean unsigned) {
        super(type);
        this.unsigned = unsigned;
    }

    @Override
    public final void appendCell(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        out.appendString(text(read(bytes, from, to)));
    }

    /** The cast gives a label's number, and drops the zeros of {@code ZEROFILL}. */
    @Override
    public final String selection(String quotedColumn) {
        return "CONCAT(CAST(" + quotedColumn + (unsigned ? " AS UNSIGNED))" : " AS SIGNED))");
    }

    @Override
    final void appendSelected(byte[] bytes, BytesColumn.Builder out) {
        String digits = new String(bytes, US_ASCII);
        out.appendString(text(unsigned ? Long.parseUnsignedLong(digits) : Long.parseLong(digits)));
    }

    long read(byte[] bytes, int from, int to) {
        long value = littleEndian(bytes, from, to);
        int spareBits = Long.SIZE - Byte.SIZE * (to - from);
        return unsigned ? value : value << spareBits >> spareBits;
    }

    String text(long value) {
        return unsigned ? Long.toUnsignedString(value) : Long.toString(value);
    }

    static final class Bits extends IntegerForm {
        Bits(int width) {
            super(width == 1 ? Type.BOOLEAN : width < Long.SIZE ? Type.BIGINT : UNSIGNED_LONG, true);
        }

        @Override
        long read(byte[] bytes, int from, int to) {
            return bigEndian(bytes, from, to);
        }

        @Override
        String text(long value) {
            return type().equals(Type.BOOLEAN) ? (value == 0 ? "f" : "t") : super.text(value);
        }
    }

    static final class Year extends IntegerForm {
        Year() {
            super(Type.SMALLINT, true);
        }

        @Override
        long read(byte[] bytes, int from, int to) {
            long since1900 = super.read(bytes, from, to);
            return since1900 == 0 ? 0 : 1900 + since1900;
        }
    }

    /** An enum. Its number 0 is the empty string that a lax server stores for a wrong label. */
    static final class Choice extends IntegerForm {
        private final List<String> labels;

        Choice(List<String> labels) {
            super(Type.TEXT, true);
            this.labels = labels;
        }

        @Override
        String text(long number) {
            return number == 0 ? "" : labels.get((int) number - 1);
        }
    }

    /** A set, with a bit for each label. */
    static final class Choices extends IntegerForm {
        private final List<String> labels;

        Choices(List<String> labels) {
            super(Type.TEXT, true);
            this.labels = labels;
        }

        @Override
        String text(long bits) {
            StringJoiner chosen = new StringJoiner(",");
            for (long left = bits; left != 0; left &= left - 1) {
                chosen.add(labels.get(Long.numberOfTrailingZeros(left)));
            }
            return chosen.toString();
        }
    }
}
