package dev.freshet.ingest.postgres;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.ingest.postgres.table.ShapeReader;
import dev.freshet.ingest.postgres.table.TableChecks;
import dev.freshet.ingest.postgres.table.TableShape;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds and describes the tables that a statement asks for. */
final class TableFinder {
    private static final String DEFAULT_SCHEMA = "public";

    /** Lower OIDs belong to the system's own tables, which cannot be published. */
    private static final String USER_RELATIONS =
            " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid >= 16384"
                    + " AND nspname <> 'information_schema'";

    private static final String ALL = "SELECT c.oid::int8" + USER_RELATIONS
            + " AND relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't' ORDER BY nspname, relname";
    private static final String NAMED =
            "SELECT c.oid::int8" + USER_RELATIONS + " AND nspname = ?::name AND relname = ?::name";
    private static final String SIMILAR = "SELECT format('%I.%I', nspname, relname)" + USER_RELATIONS
            + " AND relkind IN ('r', 'p') AND lower(relname) = lower(? COLLATE \"C\") ORDER BY 1 LIMIT 3";

    private TableFinder() {}

    static Description describeAll(Sql sql, Access access) throws SQLException {
        List<Long> oids = sql.list(ALL, row -> row.getLong(1));
        Map<Long, TableShape> shapes = ShapeReader.read(sql, oids, "");
        List<TableShape> usable = new ArrayList<>();
        List<String> notices = new ArrayList<>();
        oids.stream()
                .map(shapes::get)
                .filter(Objects::nonNull)
                .filter(access::offers)
                .forEach(shape -> TableChecks.unusable(shape)
                        .ifPresentOrElse(
                                why -> notices.add("Left out: " + why.detail() + ". " + why.hint()),
                                () -> usable.add(shape)));
        return describe(usable, access, notices);
    }

    static Description describe(Sql sql, Access access, List<TableName> names) throws SQLException {
        List<Long> oids = new ArrayList<>();
        for (TableName name : names) {
            List<Long> found = sql.list(NAMED, row -> row.getLong(1), schemaOf(name), name.name());
            if (found.isEmpty()) {
                throw unknown(sql, name);
            }
            oids.add(found.get(0));
        }
        Map<Long, TableShape> shapes = ShapeReader.read(sql, oids, "");
        List<TableShape> usable = new ArrayList<>();
        for (int index = 0; index < oids.size(); index++) {
            TableShape shape = shapes.get(oids.get(index));
            if (shape == null) {
                throw unknown(sql, names.get(index));
            }
            TableChecks.unusable(shape).ifPresent(why -> {
                throw why;
            });
            usable.add(shape);
        }
        return describe(usable, access, new ArrayList<>());
    }

    private static Description describe(List<TableShape> shapes, Access access, List<String> notices) {
        for (TableShape shape : shapes) {
            access.obstacle(shape).ifPresent(why -> {
                throw why;
            });
        }
        return new Description(shapes.stream().map(TableShape::describe).toList(), notices);
    }

    private static FreshetException unknown(Sql sql, TableName name) throws SQLException {
        List<String> similar = sql.strings(SIMILAR, name.name());
        return new FreshetException(
                        ErrorCode.UNKNOWN_NAME, "the upstream has no table " + schemaOf(name) + "." + name.name())
                .withHint(
                        similar.isEmpty()
                                ? "To list its tables, run upstream: SELECT schemaname, tablename FROM pg_tables;"
                                : "Did you mean " + String.join(" or ", similar) + "?");
    }

    private static String schemaOf(TableName name) {
        return Objects.requireNonNullElse(name.schema(), DEFAULT_SCHEMA);
    }
}
