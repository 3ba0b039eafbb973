package dev.freshet.dataflow.partition;

import dev.freshet.columns.sort.Run;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.partition.Fragment.Exchange;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Divides one subtask's rows among their receivers. */
record Sender(int subtask, int parallelism, Outlet outlet) {
    private static final long FULL_BYTES = 1 << 20;

    void send(Exchange exchange, long time, Run rows) {
        switch (exchange.route()) {
            case HASH -> divide(exchange, time, rows);
            case ALL ->
                IntStream.range(0, parallelism).forEach(receiver -> send(exchange.channel(), receiver, time, rows));
            case FIRST -> send(exchange.channel(), 0, time, rows);
            case SAME -> send(exchange.channel(), subtask, time, rows);
        }
    }

    void sendErrors(long time, Run errors) {
        send(Channel.ERRORS, 0, time, errors);
    }

    void sendWakeTime(long time, long before, long after) {
        if (before != after) {
            outlet.send(
                    Channel.WAKE_TIMES,
                    0,
                    time,
                    new Batch(List.of(LongColumn.of(before, after)), new long[] {-1, 1}, 2));
        }
    }

    private void send(int channel, int receiver, long time, Run rows) {
        rows.batches().forEach(batch -> outlet.send(channel, receiver, time, batch));
    }

    /** Fills a batch for each receiver, so that many receivers do not mean small batches. */
    private void divide(Exchange exchange, long time, Run rows) {
        if (rows.isEmpty()) {
            return;
        }
        List<Type> types = rows.order().types();
        KeyHash hash = new KeyHash(types, exchange.key());
        BatchBuilder[] filling = new BatchBuilder[parallelism];
        Arrays.setAll(filling, receiver -> new BatchBuilder(types, 0));
        long[] bytes = new long[parallelism];
        for (Batch batch : rows.batches()) {
            int[] receivers = hash.subtasks(batch, parallelism);
            long rowBytes = batch.retainedBytes() / batch.size();
            for (int row = 0; row < receivers.length; row++) {
                int receiver = receivers[row];
                filling[receiver].append(batch, row, batch.diff(row));
                bytes[receiver] += rowBytes;
                if (filling[receiver].size() == Batch.TARGET_ROWS || bytes[receiver] >= FULL_BYTES) {
                    outlet.send(exchange.channel(), receiver, time, filling[receiver].build());
                    filling[receiver] = new BatchBuilder(types, 0);
                    bytes[receiver] = 0;
                }
            }
        }
        for (int receiver = 0; receiver < parallelism; receiver++) {
            if (filling[receiver].size() > 0) {
                outlet.send(exchange.channel(), receiver, time, filling[receiver].build());
            }
        }
    }
}
