package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.nio.ByteBuffer;
import java.util.Base64;

/**
 * Where the next page starts. An answer at one time is final and its order is total, so a count of rows is exact, on any
 * replica.
 *
 * @param fingerprint of the relation, filters, columns and order that it belongs to
 */
record PageCursor(long time, long offset, int fingerprint) {
    private static final byte VERSION = 1;
    private static final int BYTES = 1 + 2 * Long.BYTES + Integer.BYTES;

    static PageCursor decode(String text) {
        byte[] bytes;
        try {
            bytes = Base64.getUrlDecoder().decode(text);
        } catch (IllegalArgumentException notBase64) {
            throw malformed();
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        if (bytes.length != BYTES || buffer.get() != VERSION) {
            throw malformed();
        }
        return new PageCursor(buffer.getLong(), buffer.getLong(), buffer.getInt());
    }

    String encode() {
        byte[] bytes = ByteBuffer.allocate(BYTES)
                .put(VERSION)
                .putLong(time)
                .putLong(offset)
                .putInt(fingerprint)
                .array();
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static FreshetException malformed() {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "cursor must be the \"next\" of an earlier page");
    }
}
