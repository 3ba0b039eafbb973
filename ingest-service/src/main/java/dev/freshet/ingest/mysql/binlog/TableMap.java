package dev.freshet.ingest.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;

/** Says which table the rows of one statement mean by a number. */
public record TableMap(long number, String schema, String name, Event event) {
    private static final int HEADER_BYTES = 8;

    public static TableMap of(Event event) throws IOException {
        ByteArrayInputStream in = event.body();
        in.skipNBytes(HEADER_BYTES);
        return new TableMap(Rows.tableNumber(event), name(in), name(in), event);
    }

    /** What follows the names. */
    ByteArrayInputStream columns() throws IOException {
        ByteArrayInputStream in = event.body();
        in.skipNBytes(HEADER_BYTES);
        name(in);
        name(in);
        return in;
    }

    private static String name(ByteArrayInputStream in) throws IOException {
        int length = in.readPackedInteger();
        return new String(in.read(length + 1), 0, length, UTF_8);
    }
}
