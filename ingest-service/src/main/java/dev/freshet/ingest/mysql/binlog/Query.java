package dev.freshet.ingest.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.function.IntFunction;

/**
 * A statement in the binlog.
 *
 * @param database its default one, or empty
 * @param failed whether it ended in an error, having done part of its work
 * @param usedTemporaryTable whether a name in it may mean a table of its session
 */
public record Query(String database, String text, long sqlMode, boolean failed, boolean usedTemporaryTable) {
    static final int LOAD_TYPE = 18;
    static final int COMPRESSED_TYPE = 165;

    private static final int LOAD_HEADER_BYTES = 13;
    private static final int THREAD_SPECIFIC = 4;
    private static final long ANSI_QUOTES = 1 << 2;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;

    /** Reads an event, given the character set of each collation's id. */
    public static Query of(Event event, IntFunction<Charset> charsets) throws IOException {
        ByteArrayInputStream in = event.body();
        // The thread and the duration.
        in.skipNBytes(8);
        int databaseLength = in.read();
        boolean failed = in.readInteger(2) != 0;
        int statusLength = in.readInteger(2);
        in.skipNBytes(event.type() == LOAD_TYPE ? LOAD_HEADER_BYTES : 0);
        ByteArrayInputStream status = new ByteArrayInputStream(in.read(statusLength));
        String database = new String(in.read(databaseLength + 1), 0, databaseLength, UTF_8);
        byte[] text = Compression.rest(in, event.type() == COMPRESSED_TYPE);

        long sqlMode = 0;
        Charset charset = UTF_8;
        // Both servers write these variables first, and the client's character set last of them.
        for (boolean known = true; known && status.available() > 0; ) {
            switch (status.read()) {
                case 0, 3 -> status.skipNBytes(4);
                case 1 -> sqlMode = status.readLong(8);
                case 6 -> status.skipNBytes(status.read());
                case 4 -> {
                    charset = charsets.apply(status.readInteger(2));
                    known = false;
                }
                default -> known = false;
            }
        }
        return new Query(database, new String(text, charset), sqlMode, failed, event.hasFlag(THREAD_SPECIFIC));
    }

    /** Whether a backslash escapes the next character between two such quotes. */
    public boolean escapesWithin(char quote) {
        return (sqlMode & NO_BACKSLASH_ESCAPES) == 0
                && (quote == '\'' || (quote == '"' && (sqlMode & ANSI_QUOTES) == 0));
    }
}
