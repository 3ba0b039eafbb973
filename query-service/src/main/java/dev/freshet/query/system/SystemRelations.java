package dev.freshet.query.system;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.RunBuilder;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.security.Grants;
import dev.freshet.sql.bind.Table;
import dev.freshet.store.Store;
import dev.freshet.store.timeline.Frontiers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** All the system relations. Plans know them by negative ids, and each read computes their rows anew. */
public final class SystemRelations {
    private final Map<Long, SystemRelation> byId = new HashMap<>();
    private final List<Table> tables = new ArrayList<>();

    public SystemRelations(Store store, TransformApi transform) {
        for (SystemRelation relation : List.of(
                new SourcesRelation(store.statuses(), store.snapshots()),
                new RelationsRelation(store.collections(), store.snapshots(), store.catalog(), store.jobs()),
                new ColumnsRelation(),
                new DependenciesRelation(),
                new AliasesRelation(),
                new AliasHistoryRelation(store.catalog()),
                new ErrorsRelation(store.collections()),
                new HoldsRelation(store.holds()),
                new PluginsRelation(transform),
                new CommandsRelation(store.catalog()))) {
            long id = -1L - tables.size();
            byId.put(id, relation);
            tables.add(Table.unkeyed(
                    id, new QualifiedName(QualifiedName.SYSTEM_SCHEMA, relation.name()), relation.columns()));
        }
    }

    public static boolean isSystem(long id) {
        return id < 0;
    }

    public List<Table> tables() {
        return Collections.unmodifiableList(tables);
    }

    /** The objects are those of {@code catalog}. Their state has no history, so it is always the present one. */
    public Mono<Contents> contents(long id, Catalog catalog, Frontiers frontiers, Grants grants) {
        SystemRelation relation = Objects.requireNonNull(byId.get(id));
        List<Type> types = Field.types(relation.columns());
        return relation.rows(catalog, frontiers)
                .transform(rows -> grants.isLimited() ? relation.limit(rows, grants) : rows)
                .buffer(Batch.TARGET_ROWS)
                .map(rows -> batchOf(types, rows))
                .collect(() -> new RunBuilder(RowOrder.of(types, List.of())), RunBuilder::add)
                .map(rows -> Contents.of(Trace.of(rows.build())));
    }

    private static Batch batchOf(List<Type> types, List<List<@Nullable Object>> rows) {
        List<TextForm> forms = types.stream().map(TextForm::of).toList();
        BatchBuilder batch = new BatchBuilder(types, rows.size());
        for (List<@Nullable Object> row : rows) {
            for (int index = 0; index < forms.size(); index++) {
                Object value = row.get(index);
                forms.get(index).parse(value == null ? null : value.toString(), batch.column(index));
            }
            batch.endRow(1);
        }
        return batch.build();
    }
}
