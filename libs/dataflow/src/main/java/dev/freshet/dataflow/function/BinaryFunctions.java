package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BIGINT;
import static dev.freshet.dataflow.function.Slots.BYTEA;
import static dev.freshet.dataflow.function.Slots.CHAR;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.SMALLINT;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TIMESTAMPTZ;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Layout;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.DateTimes;
import dev.freshet.columns.vector.LongColumn;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Functions of bytes: their sizes, single bytes and bits, digests, and the fields of a UUID. */
final class BinaryFunctions {
    /** Microseconds from 1582-10-15, where the clock of a version 1 UUID starts, to 1970. */
    private static final long GREGORIAN_MICROS = 12_219_292_800_000_000L;

    private BinaryFunctions() {}

    static void define(Library library) {
        for (Slot slot : List.of(TEXT, CHAR, BYTEA)) {
            library.define("octet_length", "The number of bytes.")
                    .form(List.of(slot), INTEGER, Kernels.toLong(row -> row.length(0)));
        }
        for (Slot slot : List.of(TEXT, BYTEA)) {
            library.define("bit_length", "The number of bits.")
                    .form(
                            List.of(slot),
                            INTEGER,
                            Kernels.toLong(row -> IntegerWidth.of(Type.INTEGER).multiply(row.length(0), Byte.SIZE)));
            library.define("md5", "The MD5 digest, in hexadecimal.").boundForm(List.of(slot), TEXT, types -> {
                MessageDigest md5 = algorithm("MD5");
                return Kernels.toText(row -> HexFormat.of().formatHex(digest(md5, row)));
            });
        }
        for (int bits : List.of(224, 256, 384, 512)) {
            library.define("sha" + bits, "The SHA-" + bits + " digest.").boundForm(List.of(BYTEA), BYTEA, types -> {
                MessageDigest sha = algorithm("SHA-" + bits);
                return Kernels.toBytea(row -> digest(sha, row));
            });
        }
        library.define("crc32", "The CRC-32 checksum.")
                .form(List.of(BYTEA), BIGINT, Kernels.toLong(row -> checksum(new CRC32(), row)));
        library.define("crc32c", "The CRC-32C checksum.")
                .form(List.of(BYTEA), BIGINT, Kernels.toLong(row -> checksum(new CRC32C(), row)));
        library.define("bit_count", "The number of bits that are set.")
                .form(
                        List.of(BYTEA),
                        BIGINT,
                        Kernels.toLong(row -> IntStream.range(row.start(0), row.end(0))
                                .mapToLong(offset -> Integer.bitCount(row.bytes(0)[offset] & 0xFF))
                                .sum()));
        elements(library, "byte", INTEGER, Byte.SIZE);
        elements(library, "bit", BIGINT, 1);
        trimming(library, "btrim", "both ends", true, true);
        trimming(library, "ltrim", "the start", true, false);
        trimming(library, "rtrim", "the end", false, true);
        library.define("uuid_extract_version", "The version of a standard UUID.")
                .form(
                        List.of(Slots.UUID),
                        SMALLINT,
                        Kernels.strict(Layout.LONG, (row, out) -> uuidField(row, false, (LongColumn.Builder) out)));
        library.define("uuid_extract_timestamp", "The time in a UUID of version 1 or 7.")
                .form(
                        List.of(Slots.UUID),
                        TIMESTAMPTZ,
                        Kernels.strict(Layout.LONG, (row, out) -> uuidField(row, true, (LongColumn.Builder) out)));
    }

    private static MessageDigest algorithm(String name) {
        try {
            return MessageDigest.getInstance(name);
        } catch (NoSuchAlgorithmException missing) {
            throw new FreshetException(ErrorCode.UNSUPPORTED, "this Java runtime lacks " + name);
        }
    }

    private static byte[] digest(MessageDigest algorithm, Row row) {
        algorithm.update(row.bytes(0), row.start(0), row.length(0));
        return algorithm.digest();
    }

    private static long checksum(Checksum checksum, Row row) {
        checksum.update(row.bytes(0), row.start(0), row.length(0));
        return checksum.getValue();
    }

    private static void elements(Library library, String unit, Slot index, int bits) {
        int mask = (1 << bits) - 1;
        library.define("get_" + unit, "One " + unit + ", counted from 0.")
                .form(List.of(BYTEA, index), INTEGER, Kernels.toLong(row -> {
                    long bit = firstBit(row, bits);
                    return (row.bytes(0)[row.start(0) + (int) (bit / Byte.SIZE)] >> (bit % Byte.SIZE)) & mask;
                }));
        library.define("set_" + unit, "Changes one " + unit + ", counted from 0.")
                .form(List.of(BYTEA, index, INTEGER), BYTEA, Kernels.toBytea(row -> {
                    long bit = firstBit(row, bits);
                    if (bits == 1 && (row.getLong(2) & ~1) != 0) {
                        throw Errors.invalid("new bit must be 0 or 1");
                    }
                    byte[] bytes = row.copyBytes(0);
                    int offset = (int) (bit / Byte.SIZE);
                    int shift = (int) (bit % Byte.SIZE);
                    bytes[offset] = (byte) ((bytes[offset] & ~(mask << shift)) | (row.getLong(2) << shift));
                    return bytes;
                }));
    }

    private static long firstBit(Row row, int bits) {
        long count = (long) row.length(0) * Byte.SIZE / bits;
        if (row.getLong(1) < 0 || row.getLong(1) >= count) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE, "index " + row.getLong(1) + " out of valid range, 0.." + (count - 1));
        }
        return row.getLong(1) * bits;
    }

    private static void trimming(Library library, String name, String where, boolean leading, boolean trailing) {
        library.define(name, "Removes the given bytes from " + where + ".")
                .form(List.of(BYTEA, BYTEA), BYTEA, Kernels.toBytes((row, out) -> {
                    BitSet trimmed = new BitSet();
                    IntStream.range(row.start(1), row.end(1))
                            .forEach(offset -> trimmed.set(row.bytes(1)[offset] & 0xFF));
                    int from = row.start(0);
                    int to = row.end(0);
                    while (leading && from < to && trimmed.get(row.bytes(0)[from] & 0xFF)) {
                        from++;
                    }
                    while (trailing && from < to && trimmed.get(row.bytes(0)[to - 1] & 0xFF)) {
                        to--;
                    }
                    out.appendBytes(row.bytes(0), from, to);
                }));
    }

    private static void uuidField(Row row, boolean time, LongColumn.Builder out) {
        long high = ByteBuffer.wrap(row.bytes(0)).getLong(row.start(0));
        long version = (high >> 12) & 0xF;
        boolean standard = (row.bytes(0)[row.start(0) + Long.BYTES] & 0xC0) == 0x80;
        if (!standard || (time && version != 1 && version != 7)) {
            out.appendNull();
        } else if (time) {
            long ticks = ((high & 0xFFF) << 48) | ((high & 0xFFFF0000L) << 16) | (high >>> 32);
            out.appendLong(
                    DateTimes.fromUnixMicros(version == 7 ? (high >>> 16) * 1000 : ticks / 10 - GREGORIAN_MICROS));
        } else {
            out.appendLong(version);
        }
    }
}
