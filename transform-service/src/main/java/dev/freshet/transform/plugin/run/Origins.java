package dev.freshet.transform.plugin.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.trace.Spine;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.service.work.Workers;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives each input row its origin: 128 bits of its SHA-256, plus the number of equal rows before it. So the duplicates
 * of a table without a key each have a call of their own, and the last to come is the first to go.
 *
 * <p>Origins are stored. A change to the digest would leave every stored row without its input.
 */
final class Origins {
    private static final int BYTES = 16;
    private static final RowOrder DIGESTS = RowOrder.of(List.of(Type.UUID), List.of(0));

    private final List<TextForm> forms;
    private final RowOrder order;
    private final MessageDigest sha = sha256();
    private final ByteBuffer word = ByteBuffer.allocate(Long.BYTES);

    /** How many input rows have each digest. */
    private final Spine copies = new Spine(Trace.empty(DIGESTS));

    Origins(List<Type> inputTypes) {
        forms = inputTypes.stream().map(TextForm::of).toList();
        order = orderOf(Stream.concat(inputTypes.stream(), Stream.of(Type.UUID)).toList());
    }

    /** The order, by origin, of rows that end with theirs. */
    static RowOrder orderOf(List<Type> types) {
        return RowOrder.of(types, List.of(types.size() - 1));
    }

    /** The origins of rows that end with theirs, as probes. */
    static Batch of(Batch rows) {
        return rows.project(List.of(rows.width() - 1));
    }

    /** The order of calls, which are input rows followed by their origins. */
    RowOrder order() {
        return order;
    }

    boolean compact(long budgetRows) {
        return copies.compact(budgetRows);
    }

    /** The calls that come and go with a change of the input, each once. */
    Run calls(Run change) {
        RunBuilder calls = new RunBuilder(order);
        RunBuilder counted = new RunBuilder(DIGESTS);
        for (Batch inputs : change.batches()) {
            Workers.checkCancelled();
            Batch digests = inputs.withColumns(List.of(digests(inputs)));
            counted.add(digests);
            number(inputs, digests, calls);
        }
        copies.add(counted.build());
        return calls.build();
    }

    private void number(Batch inputs, Batch digests, RunBuilder calls) {
        long[] before = new long[inputs.size()];
        copies.trace().lookup(digests).forEachRemaining(found -> {
            for (int row = 0; row < found.rows().size(); row++) {
                before[found.probe(row)] = found.rows().diff(row);
            }
        });
        BytesColumn bases = (BytesColumn) digests.column(0);
        ByteBuffer origin = ByteBuffer.allocate(BYTES);
        BatchBuilder numbered = new BatchBuilder(order.types(), inputs.size());
        for (int row = 0; row < inputs.size(); row++) {
            long after = before[row] + inputs.diff(row);
            origin.put(0, bases.bytes(), bases.start(row), BYTES);
            long low = origin.getLong(Long.BYTES);
            for (long copy = Math.min(before[row], after); copy < Math.max(before[row], after); copy++) {
                for (int column = 0; column < inputs.width(); column++) {
                    numbered.column(column).append(inputs.column(column), row);
                }
                ((BytesColumn.Builder) numbered.column(inputs.width()))
                        .appendBytes(origin.putLong(Long.BYTES, low + copy).array(), 0, BYTES);
                numbered.endRow(Long.signum(inputs.diff(row)));
            }
        }
        calls.add(numbered.build());
    }

    private BytesColumn digests(Batch inputs) {
        BytesColumn.Builder digests = new BytesColumn.Builder(inputs.size());
        for (int row = 0; row < inputs.size(); row++) {
            for (int index = 0; index < inputs.width(); index++) {
                digest(inputs.column(index), row, forms.get(index));
            }
            digests.appendBytes(sha.digest(), 0, BYTES);
        }
        return digests.build();
    }

    private void digest(Column column, int row, TextForm form) {
        sha.update((byte) (column.isNull(row) ? 0 : 1));
        if (column.isNull(row)) {
            return;
        }
        if (column instanceof LongColumn longs) {
            digest(longs.get(row));
        } else if (column instanceof BytesColumn bytes) {
            digest(bytes.length(row));
            sha.update(bytes.bytes(), bytes.start(row), bytes.length(row));
        } else {
            byte[] text = form.format(column, row).getBytes(UTF_8);
            digest(text.length);
            sha.update(text);
        }
    }

    private void digest(long value) {
        sha.update(word.putLong(0, value).array());
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("every JVM has SHA-256", impossible);
        }
    }
}
