package dev.freshet.catalog.transaction;

import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.command.TableExport;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.List;
import java.util.Optional;

/** What a source follows already, of the tables that {@code CREATE OR REPLACE SOURCE} asks for. */
final class SourceTables {
    private final Draft draft;
    private final Source source;

    SourceTables(Draft draft, Source source) {
        this.draft = draft;
        this.source = source;
    }

    /** Whether a subsource of the table has the name, or has been put behind an alias that has it. */
    boolean has(TableExport export) {
        Optional<CatalogObject> holder = draft.holder(export.subsource());
        return subsources().stream()
                .filter(subsource -> reads(subsource, export))
                .anyMatch(subsource -> holder.filter(named -> named instanceof Alias || named.equals(subsource))
                        .isPresent());
    }

    /** Whether any subsource reads the table, under whatever name. */
    boolean has(UpstreamTable table) {
        return subsources().stream().map(this::tableOf).map(TableNames::of).anyMatch(TableNames.of(table)::equals);
    }

    /** The subsources of tables that a list leaves out. */
    List<Subsource> beyond(List<TableExport> exports) {
        return subsources().stream()
                .filter(subsource -> exports.stream().noneMatch(export -> reads(subsource, export)))
                .toList();
    }

    private List<Subsource> subsources() {
        return draft.catalog().subsourcesOf(source.id());
    }

    private boolean reads(Subsource subsource, TableExport export) {
        return TableNames.matches(source, export.table(), tableOf(subsource));
    }

    private UpstreamTable tableOf(Subsource subsource) {
        return draft.catalog().get(Mirror.class, subsource.mirrorId()).table();
    }
}
