package dev.freshet.transform.subsource;

import dev.freshet.columns.error.RowError;
import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.dataflow.function.Failures;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.sql.export.ExportPlan;
import dev.freshet.transform.mirror.UpstreamKeys;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * How a subsource's rows follow from its mirror's. For one with a plugin these are the plugin's input: the select list,
 * then the upstream key as text, and its hash. It keeps no state.
 */
public final class Projection {
    private final Mirror mirror;
    private final ExportPlan plan;
    private final RowOrder order;
    private final Routing routing;
    private final boolean feedsPlugin;

    public Projection(Mirror mirror, Subsource subsource) {
        this.mirror = mirror;
        plan = ExportPlan.of(mirror.table(), subsource);
        routing = new Routing(mirror, subsource);
        feedsPlugin = subsource.plugin() != null;
        if (!feedsPlugin) {
            order = RowOrder.of(subsource.types(), subsource.key());
        } else {
            List<Type> types = new ArrayList<>(Field.types(subsource.selected()));
            types.addAll(List.of(Type.TEXT, Type.BIGINT));
            order = RowOrder.of(types, List.of());
        }
    }

    public RowOrder order() {
        return order;
    }

    /** What some of the mirror's rows, with their diffs, come to in the subsource. A row that fails becomes an error. */
    public Delta apply(Iterator<Batch> mirrorRows) {
        return new Projections(List.of(this)).apply(mirrorRows).get(0);
    }

    ExportPlan plan() {
        return plan;
    }

    /**
     * Appends what follows the select list to rows that were computed, one for one, from {@code mirrored}.
     *
     * @param routed the hidden columns that siblings have computed for this batch
     */
    Batch complete(Batch selected, Batch mirrored, Map<Routing.Basis, List<Column>> routed) {
        List<Column> columns = new ArrayList<>(selected.columns());
        if (feedsPlugin) {
            BytesColumn.Builder keys = new BytesColumn.Builder(mirrored.size());
            for (int row = 0; row < mirrored.size(); row++) {
                String key = UpstreamKeys.describe(mirror, mirrored, row);
                if (key == null) {
                    keys.appendNull();
                } else {
                    keys.appendString(key);
                }
            }
            columns.add(keys.build());
            columns.add(routing.upstreamIds(mirrored));
        } else {
            columns.addAll(routed.computeIfAbsent(routing.basis(selected, mirrored), basis -> {
                Batch whole = routing.route(selected, mirrored);
                return whole.columns().subList(selected.width(), whole.width());
            }));
        }
        return selected.withColumns(columns);
    }

    /** Adds an error for each row that failed, with the upstream key of its row in the mirror. */
    void report(Batch mirrored, Failures failures, RunBuilder errors) {
        if (failures.isEmpty()) {
            return;
        }
        BatchBuilder failed = new BatchBuilder(RowError.TYPES, failures.count());
        for (int row = 0; row < mirrored.size(); row++) {
            RowError error = failures.at(row);
            if (error != null) {
                String key = UpstreamKeys.describe(mirror, mirrored, row);
                new RowError(error.code(), error.message(), key, error.value()).appendTo(failed, mirrored.diff(row));
            }
        }
        errors.add(failed.build());
    }
}
