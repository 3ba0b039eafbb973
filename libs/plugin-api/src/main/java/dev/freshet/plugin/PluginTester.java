package dev.freshet.plugin;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plugin in a unit test, without Freshet. It checks names and classes as Freshet does, but knows no SQL: {@link
 * Row#text} is a value's {@code toString()}, and what is emitted stays as it was set.
 */
public final class PluginTester {
    /** The name under which a result holds its keyspace id, a {@code Long}, if the plugin gave one. */
    public static final String KEYSPACE_ID = "_keyspace_id";

    private static final Set<Class<?>> WHOLE_NUMBERS =
            Set.of(Byte.class, Short.class, Integer.class, Long.class, BigInteger.class);

    private final Call call;
    private final Transform transform;

    /** Prepares the plugin, and throws as it does if it refuses the call. */
    public PluginTester(Plugin plugin, Call call) {
        for (String name : call.parameterNames()) {
            if (!plugin.parameters().contains(name)) {
                throw new IllegalArgumentException("unknown parameter \"" + name + "\"");
            }
        }
        this.call = call;
        this.transform = plugin.prepare(call);
    }

    /** The rows that one row becomes. In both, a column that is NULL is left out. */
    public List<Map<String, Object>> apply(Map<String, ?> input) throws Exception {
        input.forEach((name, value) -> checkFit(call.input(name, Object.class), value));
        Recorder recorder = new Recorder(input);
        transform.apply(recorder, recorder);
        return recorder.rows;
    }

    private static void checkFit(Column column, @Nullable Object value) {
        if (value != null
                && !column.javaType().isInstance(value)
                && !(Number.class.isAssignableFrom(column.javaType()) && WHOLE_NUMBERS.contains(value.getClass()))) {
            throw new IllegalArgumentException("column \"" + column.name() + "\" is " + column.sqlType()
                    + ", but was given the " + value.getClass().getSimpleName() + " " + value);
        }
    }

    private final class Recorder implements Row, Output {
        private final Map<String, ?> input;
        private final List<Map<String, Object>> rows = new ArrayList<>();
        private final Map<String, @Nullable Object> next = new HashMap<>();

        Recorder(Map<String, ?> input) {
            this.input = input;
        }

        @Override
        public <T> @Nullable T get(String column, Class<T> type) {
            return type.cast(input.get(call.input(column, type).name()));
        }

        @Override
        public @Nullable String text(String column) {
            Object value = get(column, Object.class);
            return value == null ? null : value.toString();
        }

        @Override
        public Output set(String column, @Nullable Object value) {
            checkFit(call.output(column, Object.class), value);
            next.put(column, value);
            return this;
        }

        @Override
        public Output setText(String column, @Nullable String text) {
            next.put(call.output(column, Object.class).name(), text);
            return this;
        }

        @Override
        public Output keyspaceId(long id) {
            next.put(KEYSPACE_ID, id);
            return this;
        }

        @Override
        public void emit() {
            Map<String, Object> row = new LinkedHashMap<>();
            for (Column column : call.outputs()) {
                String name = column.name();
                keep(row, name, next.containsKey(name) ? next.get(name) : input.get(name));
            }
            keep(row, KEYSPACE_ID, next.get(KEYSPACE_ID));
            rows.add(row);
            next.clear();
        }

        private static void keep(Map<String, Object> row, String name, @Nullable Object value) {
            if (value != null) {
                row.put(name, value);
            }
        }
    }
}
