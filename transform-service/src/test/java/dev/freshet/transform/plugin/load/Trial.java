package dev.freshet.transform.plugin.load;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.Batch;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.plugin.Call;
import dev.freshet.plugin.Plugin;
import dev.freshet.plugin.Transform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a plugin made of one row, as text, and without keyspace ids. */
record Trial(List<List<String>> rows, RowError error) {
    record Running(String name, Transform transform) implements Plugin {
        @Override
        public Transform prepare(Call call) {
            return transform;
        }
    }

    static PreparedPlugin prepare(Transform transform, List<Field> input, List<Field> returns) {
        return new LoadedPlugin(new Running("tried", transform))
                .prepare(new PluginCall("tried", Map.of(), input), returns);
    }

    static Batch row(List<Field> fields, String... values) {
        return Batch.inserting(
                IntStream.range(0, values.length)
                        .mapToObj(index -> TextForm.of(fields.get(index).type()).parse(values[index]))
                        .toList(),
                1);
    }

    static Trial of(PreparedPlugin plugin, Batch input, List<Field> returns) {
        List<List<String>> rows = new ArrayList<>();
        RowError error = plugin.apply(
                input,
                0,
                chunk -> IntStream.range(0, chunk.size())
                        .forEach(row -> rows.add(IntStream.range(0, returns.size())
                                .mapToObj(index -> new Values(returns.get(index).type()).text(chunk.column(index), row))
                                .toList())));
        return new Trial(rows, error);
    }
}
