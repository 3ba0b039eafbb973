package dev.freshet.ingest.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One binlog event, with its body unparsed. */
public final class Event {
    /** What an event is to us. */
    public enum Kind {
        ROTATE,
        FORMAT,
        /** MySQL's, which comes before each transaction or statement, with GTIDs on or off. */
        GTID,
        /** MariaDB's, which also stands for BEGIN. */
        MARIADB_GTID,
        QUERY,
        TABLE_MAP,
        ROWS,
        COMMIT,
        XA_PREPARE,
        /** A whole transaction, compressed. */
        PAYLOAD,
        INCIDENT,
        /** It has a place in the binlog, and changes no row. */
        OTHER,
        /** It is not in the binlog. */
        HEARTBEAT,
        UNKNOWN
    }

    private static final int FORMAT_TYPE = 15;
    private static final int HEADER_BYTES = 19;
    private static final int ARTIFICIAL = 0x20;
    private static final int IGNORABLE = 0x80;

    private final ByteBuffer header;
    private final byte[] body;

    private Event(ByteBuffer header, byte[] body) {
        this.header = header;
        this.body = body;
    }

    /** Reads the next event, and skips its checksum. A format event keeps its own, which it has in any case. */
    public static Event read(InputStream in, int checksumBytes) throws IOException {
        ByteBuffer header = ByteBuffer.wrap(readFully(in, HEADER_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        int skipped = header.get(4) == FORMAT_TYPE ? 0 : checksumBytes;
        byte[] body = readFully(in, header.getInt(9) - HEADER_BYTES - skipped);
        readFully(in, skipped);
        return new Event(header, body);
    }

    public static boolean comesNextIn(BufferedInputStream events) throws IOException {
        events.mark(1);
        boolean more = events.read() >= 0;
        events.reset();
        return more;
    }

    /** The {@link #size()} bytes from which {@link #read} makes this event again, with no checksum. */
    public byte[] encode() {
        ByteBuffer bytes = ByteBuffer.allocate(size()).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(header.slice(0, HEADER_BYTES)).put(body).putInt(9, size());
        return bytes.array();
    }

    public int size() {
        return HEADER_BYTES + body.length;
    }

    public int type() {
        return Byte.toUnsignedInt(header.get(4));
    }

    public Kind kind() {
        return switch (type()) {
            case 2, Query.LOAD_TYPE, Query.COMPRESSED_TYPE -> Kind.QUERY;
            case 4 -> Kind.ROTATE;
            case FORMAT_TYPE -> Kind.FORMAT;
            case 16 -> Kind.COMMIT;
            case 19 -> Kind.TABLE_MAP;
            case 26 -> Kind.INCIDENT;
            case 27, 41 -> Kind.HEARTBEAT;
            case 33, 34, 42 -> Kind.GTID;
            case 38 -> Kind.XA_PREPARE;
            case 40 -> Kind.PAYLOAD;
            case 162 -> Kind.MARIADB_GTID;
            // A stop, the context and files of statements, comments on rows, lists of GTIDs, and group replication's
            // notes.
            case 3, 5, 9, 11, 13, 14, 17, 28, 29, 35, 36, 37, 160, 161, 163, 164 -> Kind.OTHER;
            default -> Rows.isRows(type()) ? Kind.ROWS : hasFlag(IGNORABLE) ? Kind.OTHER : Kind.UNKNOWN;
        };
    }

    /** When its statement began, since 1970. */
    public long seconds() {
        return Integer.toUnsignedLong(header.getInt(0));
    }

    /** The low 32 bits of the offset at which it ends, or 0 if the server has made it up for this connection. */
    public long end() {
        return hasFlag(ARTIFICIAL) ? 0 : Integer.toUnsignedLong(header.getInt(13));
    }

    /** Of a format event: tells its file from one of the same name on another server, or in a binlog begun anew. */
    public long digest() {
        // When the file was made, and the server's id.
        return seconds() << Integer.SIZE | Integer.toUnsignedLong(header.getInt(5));
    }

    /** Of a rotate event: the file that comes next. */
    public String nextFile() {
        return new String(body, Long.BYTES, body.length - Long.BYTES, UTF_8);
    }

    public ByteArrayInputStream body() {
        return new ByteArrayInputStream(body);
    }

    /** Of a format event: how long the checksums of its file are. */
    int checksumBytes() {
        return body[body.length - 5] == 0 ? 0 : Integer.BYTES;
    }

    boolean hasFlag(int flag) {
        return (header.getShort(17) & flag) != 0;
    }

    private static byte[] readFully(InputStream in, int length) throws IOException {
        if (length < 0) {
            throw new IOException("the binlog has an event of an impossible length");
        }
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length) {
            throw new EOFException("the binlog ends inside an event");
        }
        return bytes;
    }
}
