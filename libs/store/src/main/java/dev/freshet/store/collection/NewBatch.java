package dev.freshet.store.collection;

import dev.freshet.store.format.Compressor;
import dev.freshet.store.payload.Payload;
import dev.freshet.store.payload.Payloads;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Mono;

/** A batch whose blobs are written, ready to be committed. */
record NewBatch(
        long collectionId,
        long firstTime,
        long lastTime,
        long rowCount,
        long errorCount,
        long updateCount,
        int errorFrames,
        Payload payload) {
    /** Encodes deltas, given in order of time, on the calling thread. It is empty if they all are. */
    static Mono<NewBatch> write(Payloads payloads, long collectionId, List<TimedDelta> all, Compressor compressor) {
        List<TimedDelta> deltas =
                all.stream().filter(timed -> !timed.delta().isEmpty()).toList();
        if (deltas.isEmpty()) {
            return Mono.empty();
        }
        long rowCount = deltas.stream()
                .mapToLong(timed -> timed.delta().rows().diffSum())
                .sum();
        long errorCount = deltas.stream()
                .mapToLong(timed -> timed.delta().errors().diffSum())
                .sum();
        long firstTime = deltas.get(0).time();
        long lastTime = deltas.get(deltas.size() - 1).time();
        return write(
                payloads,
                collectionId,
                firstTime,
                lastTime,
                rowCount,
                errorCount,
                DeltaCodec.parts(deltas),
                compressor);
    }

    /** Encodes the parts of neighbouring batches end to end, on the calling thread. */
    static Mono<NewBatch> join(
            Payloads payloads, long collectionId, long firstTime, long lastTime, List<BatchPart> parts) {
        long rowCount = diffSum(parts, DeltaCodec.ROWS);
        long errorCount = diffSum(parts, DeltaCodec.ERRORS);
        return write(payloads, collectionId, firstTime, lastTime, rowCount, errorCount, parts, Compressor.UNSHARED);
    }

    /** What {@code add_batches} takes beside {@link #inlineBytes}. Blob keys are UUIDs, so nothing needs escaping. */
    static String json(List<NewBatch> batches) {
        List<String> objects = new ArrayList<>();
        long offset = 0;
        for (NewBatch batch : batches) {
            Payload payload = batch.payload();
            objects.add("{\"collection_id\":" + batch.collectionId()
                    + ",\"first_time\":" + batch.firstTime()
                    + ",\"last_time\":" + batch.lastTime()
                    + ",\"row_count\":" + batch.rowCount()
                    + ",\"error_count\":" + batch.errorCount()
                    + ",\"update_count\":" + batch.updateCount()
                    + ",\"byte_count\":" + payload.byteCount()
                    + ",\"error_frames\":" + batch.errorFrames()
                    + ",\"blobs\":"
                    + payload.blobs().stream().map(key -> '"' + key + '"').toList()
                    + (payload.inline() == null ? "}" : ",\"inline_offset\":" + offset + "}"));
            offset += payload.inline() == null ? 0 : payload.byteCount();
        }
        return objects.toString();
    }

    static byte[] inlineBytes(List<NewBatch> batches) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (NewBatch batch : batches) {
            if (batch.payload().inline() != null) {
                bytes.writeBytes(batch.payload().inline());
            }
        }
        return bytes.toByteArray();
    }

    private static Mono<NewBatch> write(
            Payloads payloads,
            long collectionId,
            long firstTime,
            long lastTime,
            long rowCount,
            long errorCount,
            List<BatchPart> parts,
            Compressor compressor) {
        long updateCount = parts.stream().mapToLong(BatchPart::size).sum();
        DeltaCodec.Encoded encoded = DeltaCodec.encode(parts, lastTime, compressor);
        int errorFrames = encoded.errorFrames();
        return payloads.write(encoded.frames())
                .map(payload -> new NewBatch(
                        collectionId, firstTime, lastTime, rowCount, errorCount, updateCount, errorFrames, payload));
    }

    private static long diffSum(List<BatchPart> parts, long tag) {
        return parts.stream()
                .filter(part -> part.tag() == tag)
                .mapToLong(part -> part.rows().diffSum())
                .sum();
    }
}
