package dev.freshet.ingest.mysql.value;

import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.BytesColumn;
import io.netty.util.NetUtil;
import java.util.HexFormat;
import java.util.UUID;

/** Bytes, and MariaDB's types that are stored as a fixed number of them. */
final class BinaryForm extends ValueForm {
    static final Type INET = Type.other("inet");

    /** The binlog leaves out the zeros at the end of a value of fixed length. */
    private final int leastLength;

    BinaryForm(Type type, int leastLength) {
        super(type);
        this.leastLength = leastLength;
    }

    @Override
    public void appendCell(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        byte[] value = new byte[Math.max(leastLength, to - from)];
        System.arraycopy(bytes, from, value, 0, to - from);
        out.appendString(
                switch (type().kind()) {
                    case BYTEA -> "\\x" + HexFormat.of().formatHex(value);
                    case UUID -> new UUID(bigEndian(value, 0, 8), bigEndian(value, 8, 16)).toString();
                    default -> address(value);
                });
    }

    @Override
    public String selection(String quotedColumn) {
        return type().equals(Type.BYTEA) ? quotedColumn : "CAST(" + quotedColumn + " AS BINARY(" + leastLength + "))";
    }

    private static String address(byte[] bytes) {
        boolean holdsIpv4 = bytes.length == 16 && bigEndian(bytes, 0, 8) == 0 && bigEndian(bytes, 8, 12) == 0xFFFF;
        return holdsIpv4 ? "::ffff:" + NetUtil.bytesToIpAddress(bytes, 12, 4) : NetUtil.bytesToIpAddress(bytes);
    }
}
