package dev.freshet.model.catalog;

import dev.freshet.model.upstream.Decoding;
import org.jspecify.annotations.Nullable;

/**
 * A subsource's {@code WITH} list.
 *
 * @param partitions how many equal ranges of keyspace ids are stored apart
 * @param partitionBy the column whose hash is a row's keyspace id, unless a plugin gives one
 * @param decoding absent for a table, and in a command for a topic's default
 */
public record SubsourceOptions(
        OnError onError,
        int partitions,
        @Nullable String partitionBy,
        @Nullable Decoding decoding) {
    public static final int MAX_PARTITIONS = 256;
    public static final SubsourceOptions DEFAULT = new SubsourceOptions(OnError.FAIL, 1, null);

    public SubsourceOptions(OnError onError, int partitions, @Nullable String partitionBy) {
        this(onError, partitions, partitionBy, null);
    }

    public SubsourceOptions with(OnError choice) {
        return new SubsourceOptions(choice, partitions, partitionBy, decoding);
    }

    public SubsourceOptions decodedAs(@Nullable Decoding how) {
        return new SubsourceOptions(onError, partitions, partitionBy, how);
    }
}
