package dev.freshet.transform.source;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.plugin.Call;
import dev.freshet.plugin.Plugin;
import dev.freshet.plugin.Transform;
import dev.freshet.transform.plugin.run.PluginLimits;
import dev.freshet.transform.source.Pipeline.Followed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A source whose subsources run a handwritten plugin. */
abstract class PluginFixture extends PipelineFixture {
    private static final List<Field> RETURNS =
            List.of(new Field("id", Type.INTEGER), new Field("call", Type.BIGINT), new Field("part", Type.INTEGER));

    private record Handwritten(Transform transform) implements Plugin {
        @Override
        public String name() {
            return "handwritten";
        }

        @Override
        public Transform prepare(Call call) {
            return transform;
        }
    }

    PluginFixture(PluginLimits limits) {
        super(limits);
    }

    void install(Transform transform) {
        pipeline.install(new Handwritten(transform));
    }

    /** A subsource of {@code (id, call, part)}, from {@code (id, amount::integer, note)}. */
    Followed plugInto(Followed table) {
        return pipeline.export(table, "handwritten", RETURNS);
    }

    /** What it holds once it has caught up with the log. */
    Delta current(Followed table) {
        pipeline.awaitApplied();
        Pipeline.until(() ->
                pipeline.frontier(table.subsource()).fedBy() == table.mirror().id());
        return pipeline.contents(table.subsource());
    }

    /** Each error, as many times as it is held. */
    static List<RowError> errors(Delta contents) {
        List<RowError> errors = new ArrayList<>();
        for (Batch batch : contents.errors().batches()) {
            for (int row = 0; row < batch.size(); row++) {
                errors.addAll(Collections.nCopies(Math.toIntExact(batch.diff(row)), RowError.read(batch, row)));
            }
        }
        return errors;
    }
}
