package dev.freshet.transform.plugin.load;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.error.RowError;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.plugin.Output;
import dev.freshet.plugin.Row;
import dev.freshet.plugin.Transform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A plugin that has accepted a call, run on rows in columns. For one thread at a time. */
public final class PreparedPlugin {
    private static final int CHUNK_BYTES = 1 << 20;

    private final String name;
    private final ClassLoader loader;
    private final Transform transform;
    private final Shape inputs;
    private final Shape outputs;
    private final List<Type> chunkTypes;

    /** For each output, the input of its name, or -1. */
    private final int[] namesakes;

    /** Whether an output has the type of its namesake, whose values then need no conversion. */
    private final boolean[] sameType;

    PreparedPlugin(String name, ClassLoader loader, Transform transform, Shape inputs, Shape outputs) {
        this.name = name;
        this.loader = loader;
        this.transform = transform;
        this.inputs = inputs;
        this.outputs = outputs;
        chunkTypes = new ArrayList<>(Field.types(outputs.fields()));
        chunkTypes.add(Type.BIGINT);
        namesakes = outputs.fields().stream()
                .mapToInt(field -> inputs.find(field.name()))
                .toArray();
        sameType = new boolean[namesakes.length];
        for (int index = 0; index < namesakes.length; index++) {
            sameType[index] = namesakes[index] >= 0
                    && inputs.values(namesakes[index]).type().equals(chunkTypes.get(index));
        }
    }

    /**
     * Runs the plugin on one row, on this thread and for as long as it takes. An interrupt stops it when it next emits.
     *
     * @param input a batch whose first columns are the select list
     * @param sink takes the output in bounded chunks: the columns of {@code RETURNS}, then the plugin's keyspace id as a
     *     bigint or NULL. What it throws stops the plugin, and is thrown from here even if the plugin catches it
     * @return null, or the row's error, in which case its chunks must be discarded
     */
    public @Nullable RowError apply(Batch input, int row, Consumer<Batch> sink) {
        Invocation invocation = new Invocation(input, row, sink);
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            transform.apply(invocation, invocation);
        } catch (Throwable failure) {
            invocation.fail(ErrorCode.PLUGIN_FAILED, "failed: " + Messages.of(failure), null);
        } finally {
            thread.setContextClassLoader(before);
        }
        return invocation.finish();
    }

    /** A value that is to be read as its column's text. */
    private record Text(@Nullable String text) {}

    private static final Text NULL = new Text(null);

    /** One input row and its output. The first failure stands, whatever the plugin does about it. */
    private final class Invocation implements Row, Output {
        private final Batch input;
        private final int row;
        private final Consumer<Batch> sink;

        /** The next row's values, null where unset, and then its keyspace id. */
        private final @Nullable Object[] next = new Object[chunkTypes.size()];

        private @Nullable BatchBuilder chunk;
        private @Nullable RowError error;
        private @Nullable RuntimeException stop;
        private boolean over;

        Invocation(Batch input, int row, Consumer<Batch> sink) {
            this.input = input;
            this.row = row;
            this.sink = sink;
        }

        @Override
        public <T> @Nullable T get(String column, Class<T> type) {
            int index = inputs.require(column);
            Values values = inputs.values(index);
            if (!type.isAssignableFrom(values.javaType())) {
                throw new IllegalArgumentException("column \"" + column + "\" holds "
                        + values.javaType().getSimpleName() + " values, not " + type.getSimpleName());
            }
            return type.cast(values.read(input.column(index), row));
        }

        @Override
        public @Nullable String text(String column) {
            return text(inputs.require(column));
        }

        private @Nullable String text(int index) {
            return inputs.values(index).text(input.column(index), row);
        }

        @Override
        public Output set(String column, @Nullable Object value) {
            int index = outputs.find(column);
            if (index < 0) {
                throw fail(
                        ErrorCode.PLUGIN_FAILED,
                        "set column \"" + Messages.clean(column) + "\", which is not in RETURNS",
                        null);
            }
            next[index] = value == null ? NULL : value;
            return this;
        }

        @Override
        public Output setText(String column, @Nullable String text) {
            return set(column, new Text(text));
        }

        @Override
        public Output keyspaceId(long id) {
            next[namesakes.length] = id;
            return this;
        }

        @Override
        public void emit() {
            if (Thread.currentThread().isInterrupted()) {
                throw fail(ErrorCode.PLUGIN_FAILED, "was interrupted", null);
            } else if (over) {
                throw new CancellationException("this output takes no more rows");
            }
            if (chunk == null) {
                chunk = new BatchBuilder(chunkTypes, 4);
            }
            BatchBuilder rows = chunk;
            long bytes = 0;
            for (int index = 0; index < namesakes.length; index++) {
                write(index, rows.column(index));
                bytes += rows.column(index) instanceof BytesColumn.Builder values ? values.byteCount() : 0;
            }
            LongColumn.Builder ids = (LongColumn.Builder) rows.column(namesakes.length);
            if (next[namesakes.length] instanceof Long id) {
                ids.appendLong(id);
            } else {
                ids.appendNull();
            }
            rows.endRow(1);
            Arrays.fill(next, null);
            if (rows.size() == Batch.TARGET_ROWS || bytes >= CHUNK_BYTES) {
                flush();
            }
        }

        private void write(int index, ColumnBuilder out) {
            Object value = next[index];
            if (value == null && sameType[index]) {
                out.append(input.column(namesakes[index]), row);
                return;
            } else if (value == null) {
                value = namesakes[index] < 0 ? NULL : new Text(text(namesakes[index]));
            }
            Values values = outputs.values(index);
            try {
                if (value instanceof Text text) {
                    values.parse(text.text(), out);
                } else {
                    values.write(value, out);
                }
            } catch (RuntimeException misfit) {
                String shown = Messages.clean(
                        value instanceof Text text
                                ? String.valueOf(text.text())
                                : value instanceof byte[] bytes
                                        ? "\\x" + HexFormat.of().formatHex(bytes)
                                        : value.toString());
                throw fail(
                        misfit instanceof FreshetException known ? known.code() : ErrorCode.PLUGIN_FAILED,
                        "gave \"" + shown + "\" for column \""
                                + outputs.fields().get(index).name() + "\" of type " + values.type() + ": "
                                + Messages.of(misfit),
                        shown);
            }
        }

        private void flush() {
            BatchBuilder full = chunk;
            chunk = null;
            try {
                if (full != null) {
                    sink.accept(full.build());
                }
            } catch (RuntimeException refusal) {
                over = true;
                stop = refusal;
                throw refusal;
            }
        }

        /** Records the row's error unless it has one, and returns what to throw at the plugin. */
        RuntimeException fail(ErrorCode code, String what, @Nullable String value) {
            over = true;
            if (error == null) {
                error = new RowError(code, "plugin \"" + name + "\" " + what, null, value);
            }
            return new IllegalArgumentException(error.message());
        }

        @Nullable
        RowError finish() {
            over = true;
            if (stop != null) {
                throw stop;
            } else if (error == null) {
                flush();
            }
            return error;
        }
    }
}
