package dev.freshet.ingest.postgres.stream;

import io.netty.buffer.ByteBuf;
import java.util.Objects;

/** A cursor over one message at a time. The bytes are copied out once, so that values can be moved by array copies. */
final class Message {
    private static final int USUAL_BYTES = 64 << 10;

    private final byte[] usual = new byte[USUAL_BYTES];
    private byte[] bytes = usual;
    private int position;
    private int length;

    void load(ByteBuf source) {
        length = source.readableBytes();
        bytes = length <= USUAL_BYTES ? usual : new byte[length];
        source.getBytes(source.readerIndex(), bytes, 0, length);
        position = 0;
    }

    byte[] bytes() {
        return bytes;
    }

    /** Passes over some bytes, and returns where they start. */
    int skip(int count) {
        int start = Objects.checkFromIndexSize(position, count, length);
        position += count;
        return start;
    }

    byte readByte() {
        return bytes[skip(1)];
    }

    int readShort() {
        int at = skip(2);
        return (bytes[at] & 0xFF) << 8 | (bytes[at + 1] & 0xFF);
    }

    int readInt() {
        int at = skip(4);
        return bytes[at] << 24 | (bytes[at + 1] & 0xFF) << 16 | (bytes[at + 2] & 0xFF) << 8 | (bytes[at + 3] & 0xFF);
    }

    long readLong() {
        return (long) readInt() << 32 | Integer.toUnsignedLong(readInt());
    }

    void skipString() {
        byte next;
        do {
            next = readByte();
        } while (next != 0);
    }
}
