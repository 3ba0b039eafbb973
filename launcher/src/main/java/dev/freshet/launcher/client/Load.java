package dev.freshet.launcher.client;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A subsource or view that is not ready.
 *
 * @param loadedRows how many rows have been copied from upstream, if that is under way
 */
record Load(
        String relation,
        String status,
        @Nullable String loadedRows,
        @Nullable String estimatedRows,
        @Nullable String error) {
    static final String QUERY = "SELECT \"schema\" || '.' || name, status, loaded_rows, estimated_rows, error"
            + " FROM freshet.relations WHERE status <> 'ready' AND kind <> 'alias' ORDER BY 1";

    private static final int BAR_CELLS = 20;

    /** Reads the answer to {@link #QUERY}. */
    static List<Load> in(Answer answer) {
        return answer.table().rows().stream()
                .map(row -> new Load(
                        String.valueOf(row.get(0)), String.valueOf(row.get(1)), row.get(2), row.get(3), row.get(4)))
                .toList();
    }

    boolean failed() {
        return status.equals("failed");
    }

    String progress() {
        return loadedRows == null ? status : bar(loadedRows, estimatedRows);
    }

    /** The estimate is upstream's and may be too low, so the bar is never quite full. */
    static String bar(String loadedRows, @Nullable String estimatedRows) {
        long loaded = Long.parseLong(loadedRows);
        if (estimatedRows == null) {
            return String.format(Locale.ROOT, "%,d rows so far", loaded);
        }
        long estimate = Math.max(1, Long.parseLong(estimatedRows));
        int percent = (int) Math.min(99, 100 * loaded / estimate);
        int filled = percent * BAR_CELLS / 100;
        String cells = "#".repeat(filled) + "-".repeat(BAR_CELLS - filled);
        return String.format(Locale.ROOT, "[%s] %2d%%  %,d of about %,d rows", cells, percent, loaded, estimate);
    }
}
