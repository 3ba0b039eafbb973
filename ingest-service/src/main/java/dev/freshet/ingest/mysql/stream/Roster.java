package dev.freshet.ingest.mysql.stream;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.Batch;
import dev.freshet.ingest.mysql.binlog.TableMap;
import dev.freshet.ingest.mysql.history.History;
import dev.freshet.ingest.mysql.history.Layout;
import dev.freshet.ingest.mysql.history.Renames;
import dev.freshet.ingest.mysql.history.TableName;
import dev.freshet.ingest.upstream.Verdict;
import dev.freshet.model.catalog.Mirror;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The mirrors that a stream follows or has given up on, and the schema history that says so. */
final class Roster {
    private final boolean foldsNames;
    private final Map<Long, FollowedTable> tables = new TreeMap<>();
    private final Map<Long, FreshetException> failures = new HashMap<>();
    private Renames renames;

    /** Made when it is needed, since it seldom changes. */
    private @Nullable Summary summary;

    private record Summary(
            Map<TableName, List<FollowedTable>> byName,
            History history,
            String text,
            Map<Long, Verdict.Drift> drifts) {}

    Roster(History history, List<Mirror> mirrors, boolean foldsNames) {
        this.foldsNames = foldsNames;
        renames = history.renames();
        for (Mirror mirror : mirrors) {
            Layout layout = history.layouts().get(mirror.id());
            if (layout != null) {
                tables.put(mirror.id(), new FollowedTable(mirror, layout));
            }
        }
    }

    List<FollowedTable> all() {
        return List.copyOf(tables.values());
    }

    List<FollowedTable> of(TableMap map) {
        return summary().byName().getOrDefault(new TableName(map.schema(), map.name()).folded(foldsNames), List.of());
    }

    /** Forgets all but some mirrors, and returns those of them that are new. */
    List<Mirror> keepOnly(List<Mirror> mirrors) {
        Set<Long> ids = mirrors.stream().map(Mirror::id).collect(Collectors.toSet());
        tables.keySet().retainAll(ids);
        failures.keySet().retainAll(ids);
        summary = null;
        List<Mirror> fresh = new ArrayList<>();
        for (Mirror mirror : mirrors) {
            FollowedTable table = tables.get(mirror.id());
            if (table != null) {
                table.record(mirror);
            } else if (!failures.containsKey(mirror.id())) {
                fresh.add(mirror);
            }
        }
        return fresh;
    }

    void admit(Mirror mirror, Layout layout) {
        tables.put(mirror.id(), new FollowedTable(mirror, layout));
        summary = null;
    }

    void lay(FollowedTable table, Layout layout) {
        table.lay(layout);
        summary = null;
    }

    void fail(Mirror mirror, FreshetException why) {
        tables.remove(mirror.id());
        failures.putIfAbsent(mirror.id(), why);
        summary = null;
    }

    /** Notes the names that a table is about to have, and returns whether any is new. */
    boolean rename(FollowedTable table, Layout next) {
        Renames before = renames;
        renames = before.with(table.named(), next.name(table.mirror().table()));
        summary = null;
        return !renames.equals(before);
    }

    History history() {
        return summary().history();
    }

    Verdict verdict(ResumeState state) {
        Summary now = summary();
        return new Verdict(
                now.history().layouts().keySet(), Map.copyOf(failures), now.drifts(), state.format(), now.text());
    }

    Map<Long, Batch> takeOperations() {
        Map<Long, Batch> taken = new TreeMap<>();
        tables.forEach((id, table) -> {
            if (!table.buffer().isEmpty()) {
                taken.put(id, table.buffer().take());
            }
        });
        return taken;
    }

    private Summary summary() {
        if (summary == null) {
            Map<Long, Layout> layouts = new HashMap<>();
            Map<Long, Verdict.Drift> drifts = new HashMap<>();
            tables.forEach((id, table) -> {
                layouts.put(id, table.layout());
                if (!table.named().equals(table.mirror().table())) {
                    drifts.put(id, new Verdict.Drift(table.mirror().table(), table.named()));
                }
            });
            History history = new History(layouts, renames);
            summary = new Summary(
                    tables.values().stream()
                            .collect(Collectors.groupingBy(
                                    table -> table.layout().table().folded(foldsNames))),
                    history,
                    history.format(),
                    drifts);
        }
        return summary;
    }
}
