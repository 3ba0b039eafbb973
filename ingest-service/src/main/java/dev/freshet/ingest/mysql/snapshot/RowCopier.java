package dev.freshet.ingest.mysql.snapshot;

import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.table.MysqlTable;
import dev.freshet.ingest.mysql.value.ValueForm;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.upstream.UpstreamTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads one table in pieces, from one query whose rows wait in the socket. It ends the transaction with the last. */
final class RowCopier {
    private static final int PIECE_BYTES = 2 << 20;

    private final Mirror mirror;
    private final List<ValueForm> forms;
    private final String query;
    private @Nullable ResultSet rows;
    private boolean ended;

    /** @param table the mirror's, under today's names */
    RowCopier(Mirror mirror, UpstreamTable table, MysqlTable shape) {
        this.mirror = mirror;
        this.forms = shape.forms(table);
        StringJoiner selections = new StringJoiner(", ").setEmptyValue("1");
        for (int index = 0; index < forms.size(); index++) {
            selections.add(forms.get(index)
                    .selection(MysqlSql.quote(table.columns().get(index).name())));
        }
        this.query = "SELECT " + selections + " FROM " + MysqlSql.quote(table.schema(), table.name());
    }

    /** The next rows; none at the end. */
    Batch next(MysqlSql sql) throws SQLException {
        if (rows == null) {
            sql.execute("SET character_set_results = NULL");
            rows = sql.stream(query);
        }
        BatchBuilder batch = new BatchBuilder(mirror.types(), Batch.TARGET_ROWS);
        long overheadPerRow = 4L * forms.size() + 16;
        long bytes = 0;
        while (!ended && bytes < PIECE_BYTES) {
            if (rows.next()) {
                bytes = append(rows, batch) + overheadPerRow * batch.size();
            } else {
                ended = true;
                rows.close();
                sql.execute("COMMIT");
                sql.execute("SET character_set_results = utf8mb4");
            }
        }
        return batch.build();
    }

    /** Returns the size of all the batch's text. */
    private long append(ResultSet row, BatchBuilder batch) throws SQLException {
        long bytes = 0;
        for (int index = 0; index < forms.size(); index++) {
            BytesColumn.Builder column = (BytesColumn.Builder) batch.column(index);
            forms.get(index).appendSelected(row, index + 1, column);
            bytes += column.byteCount();
        }
        ((LongColumn.Builder) batch.column(forms.size())).appendLong(MysqlTable.MEMBER);
        batch.endRow(1);
        return bytes;
    }
}
