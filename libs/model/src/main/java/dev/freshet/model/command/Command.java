package dev.freshet.model.command;

import dev.freshet.model.catalog.OnError;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.model.catalog.Target;
import dev.freshet.model.catalog.ViewRunner;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One change to the catalog. No command's {@code toString} shows a secret or a URL. */
public sealed interface Command {
    record CreateSchema(String name, IfTaken ifTaken) implements Command {}

    record CreateSecret(String name, String value, IfTaken ifTaken) implements Command {
        @Override
        public String toString() {
            return "CreateSecret[name=" + name + "]";
        }
    }

    /** Makes a secret of what a file in the secrets folder holds. */
    record CreateSecretFromFile(String name, String file, IfTaken ifTaken) implements Command {}

    /**
     * Makes a source, and a subsource for each table that it asks for, which may be none.
     *
     * @param url as it was written, so it may hold a password
     * @param options with the names of their secrets
     * @param allTables whether to follow every table of today; then {@code tables} is empty
     * @param intoSchema the schema to make if need be, in which {@code allTables} puts every subsource
     */
    record CreateSource(
            String name,
            SourceKind kind,
            String url,
            SourceOptions<String> options,
            boolean allTables,
            List<TableExport> tables,
            @Nullable String intoSchema,
            IfTaken ifTaken)
            implements Command {
        public CreateSource {
            tables = List.copyOf(tables);
            if (allTables && !tables.isEmpty()) {
                throw new IllegalArgumentException("a source takes all tables or a list, not both");
            }
        }

        @Override
        public String toString() {
            return "CreateSource[name=" + name + ", kind=" + kind + "]";
        }
    }

    /** Pauses or resumes a source. */
    record SetSourcePaused(String name, boolean paused) implements Command {}

    /** Copies a source's tables again. Only the difference shows. */
    record ResyncSource(String name) implements Command {}

    /**
     * Moves a source to another address.
     *
     * @param url as it was written, so it may hold a password
     */
    record SetSourceUrl(String name, String url) implements Command {
        @Override
        public String toString() {
            return "SetSourceUrl[name=" + name + "]";
        }
    }

    /** Drops a subsource, which must be of this source. */
    record DropSourceTable(String source, QualifiedName subsource, boolean cascade) implements Command {}

    /**
     * Makes one more export of an upstream table.
     *
     * @param table as a {@link TableExport} names it
     * @param retain absent to keep that of the subsource that it replaces, if any
     */
    record CreateSubsource(
            QualifiedName name,
            String source,
            QualifiedName table,
            List<ColumnExport> columns,
            @Nullable SqlText where,
            @Nullable Transformation transformation,
            SubsourceOptions options,
            @Nullable Retention retain,
            IfTaken ifTaken)
            implements Command {
        public CreateSubsource {
            columns = List.copyOf(columns);
        }

        /** Exports every column of today, as it is. */
        public static CreateSubsource ofTable(QualifiedName name, String source, QualifiedName table) {
            return new CreateSubsource(
                    name,
                    source,
                    table,
                    List.of(ColumnExport.STAR),
                    null,
                    null,
                    SubsourceOptions.DEFAULT,
                    null,
                    IfTaken.FAIL);
        }
    }

    /** Computes a subsource anew, as a new generation. */
    record RebuildSubsource(QualifiedName name) implements Command {}

    /** Changes the options that are given, and leaves the others. */
    record SetSubsourceOptions(
            QualifiedName name,
            @Nullable OnError onError,
            @Nullable Retention retain) implements Command {}

    record SetViewOptions(QualifiedName name, Retention retain) implements Command {}

    /**
     * Makes a materialized view.
     *
     * @param columnNames new names for the query's first columns; there may be none
     * @param queryOffset how many characters of the request come before the query, so that errors point into the request
     * @param retain absent to keep that of the view that it replaces, if any
     */
    record CreateView(
            QualifiedName name,
            List<String> columnNames,
            String query,
            int queryOffset,
            @Nullable Retention retain,
            ViewRunner runner,
            IfTaken ifTaken)
            implements Command {
        public CreateView {
            columnNames = List.copyOf(columnNames);
        }
    }

    /**
     * Makes an index, in its relation's schema.
     *
     * @param name absent if the catalog is to choose one
     */
    record CreateIndex(@Nullable String name, QualifiedName relation, List<String> columns, IfTaken ifTaken)
            implements Command {
        public CreateIndex {
            columns = List.copyOf(columns);
            if (columns.isEmpty()) {
                throw new IllegalArgumentException("an index needs a column");
            }
        }
    }

    record CreateAlias(QualifiedName name, Target target, IfTaken ifTaken) implements Command {}

    record SetAlias(QualifiedName name, Target target) implements Command {}

    /** Returns an alias to its target before the user's last change. A second rollback undoes the first. */
    record RollbackAlias(QualifiedName name) implements Command {}

    /**
     * Makes a {@code FOR ANY} alias serve one of its members, if it has that one. Only the catalog gives this command, so
     * it has no SQL.
     */
    record ServeMember(QualifiedName name, QualifiedName member, String reason) implements Command {}

    /** Gives a subsource, view, alias or index another name. Definitions that use the old one do not follow. */
    record Rename(ObjectName object, QualifiedName to) implements Command {}

    /**
     * Gives up the history before a time.
     *
     * @param names relations and aliases; none for all
     * @param time absent for now
     */
    record Compact(List<QualifiedName> names, @Nullable Long time) implements Command {
        public Compact {
            names = List.copyOf(names);
        }
    }

    /**
     * Keeps relations and aliases readable from a time on.
     *
     * @param time absent for that of the hold that it replaces, or else now
     */
    record CreateHold(
            String name, List<QualifiedName> on, @Nullable Long time, IfTaken ifTaken) implements Command {
        public CreateHold {
            on = List.copyOf(on);
            if (on.isEmpty()) {
                throw new IllegalArgumentException("a hold needs a relation");
            }
        }
    }

    /** Moves a hold to a later time, or without one to now. */
    record AdvanceHold(String name, @Nullable Long time) implements Command {}

    record Drop(ObjectName object, boolean ifExists, boolean cascade) implements Command {}
}
