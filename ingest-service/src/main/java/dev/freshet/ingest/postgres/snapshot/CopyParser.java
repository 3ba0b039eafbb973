package dev.freshet.ingest.postgres.snapshot;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.model.catalog.Mirror;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits rows of {@code COPY}'s text format into a mirror's columns. */
final class CopyParser {
    private final BatchBuilder batch;
    private final BytesColumn.Builder[] columns;
    private final LongColumn.Builder members;

    /** The rows are expected to be about as long as those of an {@code earlier} batch. */
    CopyParser(Mirror mirror, @Nullable Batch earlier) {
        batch = new BatchBuilder(mirror.types(), Batch.TARGET_ROWS);
        columns = new BytesColumn.Builder[mirror.memberColumn()];
        Arrays.setAll(columns, index -> (BytesColumn.Builder) batch.column(index));
        for (int index = 0; earlier != null && index < columns.length; index++) {
            int bytes = ((BytesColumn) earlier.column(index)).start(earlier.size());
            columns[index].reserveBytes(bytes + bytes / 16);
        }
        members = (LongColumn.Builder) batch.column(mirror.memberColumn());
    }

    /** Takes one row, with its line feed. The array is overwritten. */
    void parse(byte[] line, long member) {
        int read = 0;
        for (int index = 0; index < columns.length; index++) {
            if (read == line.length) {
                throw wrongWidth();
            }
            if (line[read] == '\\' && line[read + 1] == 'N') {
                columns[index].appendNull();
                read += 3;
                continue;
            }
            int start = read;
            byte next;
            while ((next = line[read]) != '\t' && next != '\n' && next != '\\') {
                read++;
            }
            // Unescaping only shortens a value, so it is done in place.
            int end = read;
            while ((next = line[read++]) != '\t' && next != '\n') {
                line[end++] = next == '\\' ? unescape(line[read++]) : next;
            }
            columns[index].appendBytes(line, start, end);
        }
        if (Math.max(read, 1) != line.length) {
            throw wrongWidth();
        }
        members.appendLong(member);
        batch.endRow(1);
    }

    Batch build() {
        return batch.build();
    }

    /** {@code COPY TO} never writes octal or hexadecimal escapes. */
    private static byte unescape(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'v' -> 0x0B;
            default -> letter;
        };
    }

    private IllegalStateException wrongWidth() {
        return new IllegalStateException("COPY sent a row that does not have " + columns.length + " columns");
    }
}
