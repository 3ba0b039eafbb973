package dev.freshet.store.format;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Compresses the bodies of frames. A column that several of them hold, as sibling subsources do, is compressed once: zstd
 * reads its frames end to end as one, so a body can be put together from pieces. Any thread may use it.
 */
public final class Compressor {
    /** For frames that have nothing in common. */
    public static final Compressor UNSHARED = new Compressor(List.of());

    private static final int ZSTD_LEVEL = 1;

    /** A smaller column gains less than a piece of its own costs. */
    private static final int MIN_SHARED_BYTES = 4096;

    /** The collector cannot run while zstd has an array, so it is given little at a time. */
    private static final int SLICE_BYTES = 512 << 10;

    private final Set<Column> repeated = new HashSet<>();
    private final Map<Column, List<byte[]>> compressed = new ConcurrentHashMap<>();

    /** For frames that will hold these batches. */
    public Compressor(List<Batch> batches) {
        Set<Column> seen = new HashSet<>();
        for (Batch batch : batches) {
            for (Column column : batch.columns()) {
                if (column.retainedBytes() >= MIN_SHARED_BYTES && !seen.add(column)) {
                    repeated.add(column);
                }
            }
        }
    }

    /** For one body. */
    Packer newPacker() {
        return new Packer();
    }

    /** Compresses the stretches of a body, on one thread. */
    final class Packer implements AutoCloseable {
        private final ZstdCompressCtx zstd = new ZstdCompressCtx().setLevel(ZSTD_LEVEL);
        private byte[] room = {};

        List<byte[]> pack(ArrowWriter.Stretch stretch) {
            byte[] bytes = stretch.bytes();
            List<byte[]> pieces = new ArrayList<>();
            int done = 0;
            for (ArrowWriter.Span span : stretch.spans()) {
                if (repeated.contains(span.column())) {
                    pieces.addAll(pieces(bytes, done, span.start()));
                    pieces.addAll(compressed.computeIfAbsent(
                            span.column(), column -> pieces(bytes, span.start(), span.end())));
                    done = span.end();
                }
            }
            pieces.addAll(pieces(bytes, done, stretch.length()));
            return pieces;
        }

        private List<byte[]> pieces(byte[] bytes, int from, int to) {
            if (room.length < Zstd.compressBound(Math.min(to - from, SLICE_BYTES))) {
                room = new byte[(int) Zstd.compressBound(Math.min(bytes.length, SLICE_BYTES))];
            }
            List<byte[]> pieces = new ArrayList<>();
            for (int start = from, length; start < to; start += length) {
                length = Math.min(SLICE_BYTES, to - start);
                pieces.add(Arrays.copyOf(room, zstd.compressByteArray(room, 0, room.length, bytes, start, length)));
            }
            return pieces;
        }

        @Override
        public void close() {
            zstd.close();
        }
    }
}
