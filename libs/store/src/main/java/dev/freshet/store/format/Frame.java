package dev.freshet.store.format;

import com.github.luben.zstd.Zstd;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Turns sections into checksummed, compressed bytes, and back. */
public final class Frame {
    private static final int MAGIC = 0x48_53_52_46;
    private static final short VERSION = 1;
    private static final short PLAIN = 0;
    private static final short ZSTD = 1;
    private static final int VERSION_AT = 4;
    private static final int COMPRESSION_AT = 6;
    private static final int LENGTH_AT = 8;
    private static final int CHECKSUM_AT = 12;
    private static final int HEADER_BYTES = 16;

    /** Below this a frame fits in its table row as it is. */
    private static final int MIN_COMPRESSED_BYTES = 1800;

    private Frame() {}

    public static byte[] encode(List<Section> sections) {
        return encode(sections, Compressor.UNSHARED);
    }

    public static byte[] encode(List<Section> sections, Compressor compressor) {
        if (ArrowWriter.expectedBytes(sections) < MIN_COMPRESSED_BYTES) {
            return encodePlain(sections);
        }
        try (Compressor.Packer packer = compressor.newPacker()) {
            return encode(sections, ZSTD, packer::pack);
        }
    }

    /** For bytes that stay on this machine, where time is dearer than space. */
    public static byte[] encodePlain(List<Section> sections) {
        return encode(sections, PLAIN, stretch -> List.of(Arrays.copyOf(stretch.bytes(), stretch.length())));
    }

    private static byte[] encode(
            List<Section> sections, short compression, Function<ArrowWriter.Stretch, List<byte[]>> pack) {
        List<byte[]> pieces = new ArrayList<>();
        int length = ArrowWriter.write(sections, compression == ZSTD, stretch -> pieces.addAll(pack.apply(stretch)));
        byte[] frame = new byte
                [HEADER_BYTES + pieces.stream().mapToInt(piece -> piece.length).sum()];
        ByteBuffer out = littleEndian(frame);
        out.putInt(MAGIC).putShort(VERSION).putShort(compression).putInt(length).position(HEADER_BYTES);
        pieces.forEach(out::put);
        out.putInt(CHECKSUM_AT, checksum(frame));
        return frame;
    }

    /** The size of an encoded frame's body before compression, which is about what it takes in memory. */
    public static int plainBytes(byte[] frame) {
        return littleEndian(frame).getInt(LENGTH_AT);
    }

    /**
     * Fails with {@code DAMAGED_DATA} on any change to the bytes, and with {@code UNSUPPORTED} on a later format.
     *
     * @param name what to call the frame in a failure
     */
    public static List<Section> decode(byte[] frame, Supplier<String> name) {
        ByteBuffer header = littleEndian(frame);
        if (frame.length < HEADER_BYTES || header.getInt(0) != MAGIC || header.getInt(CHECKSUM_AT) != checksum(frame)) {
            throw damaged(name.get(), "its checksum does not match", null);
        }
        if (header.getShort(VERSION_AT) != VERSION) {
            throw new FreshetException(
                            ErrorCode.UNSUPPORTED,
                            name.get() + " has format version " + header.getShort(VERSION_AT)
                                    + ", and this Freshet reads version " + VERSION)
                    .withHint("Run the Freshet that wrote it.");
        }
        try {
            if (header.getShort(COMPRESSION_AT) == PLAIN) {
                return new ArrowReader(header.position(HEADER_BYTES), false).sections();
            }
            byte[] body = new byte[plainBytes(frame)];
            Zstd.decompressByteArray(body, 0, body.length, frame, HEADER_BYTES, frame.length - HEADER_BYTES);
            return new ArrowReader(littleEndian(body), true).sections();
        } catch (RuntimeException failure) {
            throw damaged(name.get(), "its body cannot be read", failure);
        }
    }

    /** The failure for stored data that is not what was written. */
    public static FreshetException damaged(String name, String reason, @Nullable Throwable cause) {
        return new FreshetException(ErrorCode.DAMAGED_DATA, name + " is damaged: " + reason, cause)
                .withHint("Restore the store from a backup, or drop what it belongs to and create it again.");
    }

    private static int checksum(byte[] frame) {
        CRC32C checksum = new CRC32C();
        checksum.update(frame, 0, CHECKSUM_AT);
        checksum.update(frame, HEADER_BYTES, frame.length - HEADER_BYTES);
        return (int) checksum.getValue();
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
