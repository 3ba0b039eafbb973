package dev.freshet.client;

import dev.freshet.client.model.ResultColumn;
import java.util.List;
import java.util.Map;

/**
 * All of a feed's changes since the update before. With them applied in order, a copy is the relation at {@code time}.
 *
 * @param key the relation's key, or nothing unless all of it is selected
 */
public record Update(long time, List<ResultColumn> columns, List<String> key, List<Change> changes) {
    /** {@code diff} copies of a row are added, or removed if it is negative. */
    public record Change(long diff, Map<String, Object> row) {}
}
