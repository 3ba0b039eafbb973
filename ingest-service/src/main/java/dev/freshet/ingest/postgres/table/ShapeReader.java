package dev.freshet.ingest.postgres.table;

import dev.freshet.ingest.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/** Reads tables from the upstream's catalog, all in one statement so that they are seen at one moment. */
public final class ShapeReader {
    private static final JsonMapper JSON = new JsonMapper();

    /** Other sessions' temporary children are left out, as they are from a query on the parent. */
    private static final String SHAPES = """
            WITH RECURSIVE tree(root, oid) AS (
                SELECT oid, oid FROM pg_class WHERE oid = ANY (?::oid[])
                UNION
                SELECT root, c.oid FROM tree JOIN pg_inherits ON inhparent = tree.oid JOIN pg_class c ON c.oid = inhrelid
                WHERE c.relpersistence <> 't' AND NOT inhdetachpending)
            SELECT root::int8, json_build_object(
                'oid', c.oid::int8, 'schema', nspname, 'name', relname, 'sqlName', format('%I.%I', nspname, relname),
                'kind', relkind, 'persistence', relpersistence, 'identity', relreplident, 'fileNode', relfilenode::int8,
                'attachment', (
                    SELECT coalesce(sum(xmin::text::int8), 0) FROM pg_inherits WHERE inhrelid = c.oid AND c.oid <> root),
                'publicationEntry', coalesce((:entry), 0),
                'owned', pg_has_role(relowner, 'USAGE'),
                'readable', coalesce(has_table_privilege(c.oid, 'SELECT'), false),
                'schemaUsable', coalesce(has_schema_privilege(n.oid, 'USAGE'), false),
                'rowSecurity', row_security_active(c.oid),
                'columns', ARRAY(
                    SELECT json_build_object(
                        'number', attnum, 'name', attname, 'typeOid', atttypid::int8, 'typeModifier', atttypmod,
                        'typeName', format_type(atttypid, atttypmod), 'generated', attgenerated::text,
                        'version', coalesce(
                            (SELECT -oid::int8 FROM pg_attrdef WHERE adrelid = c.oid AND adnum = attnum), a.xmin::text::int8))
                    FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
                'keys', ARRAY(
                    SELECT json_build_object(
                        'primary', indisprimary, 'identity', indisreplident, 'immediate', indimmediate,
                        'constraint', (
                            SELECT coalesce(min(oid::int8), 0) FROM pg_constraint WHERE conrelid = c.oid AND conindid = indexrelid),
                        'columns', ARRAY(
                            SELECT attname FROM generate_series(0, indnkeyatts - 1) place
                            JOIN pg_attribute ON attrelid = c.oid AND attnum = indkey[place] ORDER BY place))
                    FROM pg_index WHERE indrelid = c.oid AND indisvalid AND (indisprimary OR indisreplident)
                    ORDER BY indisreplident DESC))
            FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
            ORDER BY root, c.oid""";

    /** What has all the changes of relation {@code c} published, whole and under its own name. */
    private static final String ENTRY = """
            SELECT CASE WHEN puballtables THEN p.oid::int8 ELSE (
                SELECT min(entry::int8)
                FROM (SELECT c.oid UNION SELECT relid::oid FROM pg_partition_ancestors(c.oid)) line(oid)
                JOIN pg_class above USING (oid), LATERAL (
                    SELECT oid FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = above.oid
                    UNION ALL SELECT oid FROM :schemas WHERE pnpubid = p.oid AND pnnspid = above.relnamespace) entries(entry)) END
            FROM pg_publication p
            WHERE pubname = ? AND pubinsert AND pubupdate AND pubdelete AND pubtruncate AND NOT (pubviaroot AND c.relispartition)
              AND NOT EXISTS (
                SELECT FROM pg_publication_rel r WHERE prpubid = p.oid AND prrelid = c.oid
                  AND coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') IS NOT NULL)
              AND NOT EXISTS (
                SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated = 's' AND NOT attisdropped
                  AND to_jsonb(p) ->> 'pubgencols' = 'n')""";

    /** Stands in for a catalog that came with PostgreSQL 15. */
    private static final String NO_SCHEMAS =
            "(SELECT oid, xmin, oid, oid FROM pg_publication WHERE false) absent(oid, xmin, pnpubid, pnnspid)";

    /** Every change to a catalog row gives it a new xmin, except to the statistics, which are written in place. */
    private static final String DIGEST = """
            SELECT concat(count(*), ' ', sum(hashtextextended(version::text, id::int8))), pg_current_snapshot()::text FROM (
                SELECT oid, xmin FROM pg_class WHERE oid = ANY (?::oid[])
                UNION ALL SELECT oid, xmin FROM pg_namespace
                    WHERE oid IN (SELECT relnamespace FROM pg_class WHERE oid = ANY (?::oid[]))
                UNION ALL SELECT attrelid, xmin FROM pg_attribute WHERE attrelid = ANY (?::oid[]) AND attnum > 0
                UNION ALL SELECT oid, xmin FROM pg_attrdef WHERE adrelid = ANY (?::oid[])
                UNION ALL SELECT indexrelid, xmin FROM pg_index WHERE indrelid = ANY (?::oid[])
                UNION ALL SELECT inhrelid, xmin FROM pg_inherits WHERE inhparent = ANY (?::oid[])
                UNION ALL SELECT oid, xmin FROM pg_publication_rel
                    WHERE prpubid = (SELECT oid FROM pg_publication WHERE pubname = ?)
                UNION ALL SELECT oid, xmin FROM :schemas
                UNION ALL SELECT oid, xmin FROM pg_publication
                UNION ALL SELECT oid, xmin FROM pg_enum
            ) versions(id, version)""";

    private static final String ORIGIN = """
            SELECT system_identifier || '/' || oid FROM pg_control_system(), pg_database WHERE datname = current_database()""";

    /**
     * A value that changes when some relations' definitions do, and is much cheaper to read than they are.
     *
     * @param snapshot the text of the snapshot that it was read with
     */
    record Digest(String value, String snapshot) {}

    private ShapeReader() {}

    /**
     * By OID, those of the tables that exist.
     *
     * @param publication the publication whose entries are read; empty for none
     */
    public static Map<Long, TableShape> read(Sql sql, Collection<Long> oids, String publication) throws SQLException {
        List<Map.Entry<Long, RelationShape>> rows = sql.list(
                forServer(sql, SHAPES.replace(":entry", ENTRY)),
                row -> Map.entry(row.getLong(1), JSON.readValue(row.getString(2), RelationShape.class)),
                Sql.array(oids),
                publication);
        Map<Long, List<RelationShape>> trees = new HashMap<>();
        Set<Long> typeOids = new HashSet<>();
        for (Map.Entry<Long, RelationShape> row : rows) {
            trees.computeIfAbsent(row.getKey(), root -> new ArrayList<>()).add(row.getValue());
            row.getValue().columns().forEach(column -> typeOids.add(column.typeOid()));
        }
        TypeMapper types = TypeMapper.read(sql, typeOids);
        Generations generations =
                Generations.read(sql, rows.stream().map(Map.Entry::getValue).toList());
        boolean streamsGenerated = streamsGeneratedColumns(sql);
        Spellings spellings = Spellings.read(sql, typeOids);
        String origin = origin(sql);
        Map<Long, TableShape> shapes = new HashMap<>();
        trees.forEach((root, tree) ->
                shapes.put(root, new TableShape(origin, root, tree, types, spellings, generations, streamsGenerated)));
        return shapes;
    }

    public static boolean streamsGeneratedColumns(Sql sql) throws SQLException {
        return sql.majorVersion() >= 18;
    }

    /** The cluster and the database, within which OIDs mean something. Physical copies keep it. */
    public static String origin(Sql sql) throws SQLException {
        return sql.strings(ORIGIN).get(0);
    }

    static Digest digest(Sql sql, Collection<Long> relationOids, String publication) throws SQLException {
        String oids = Sql.array(relationOids);
        return sql.one(
                forServer(sql, DIGEST),
                row -> new Digest(row.getString(1), row.getString(2)),
                oids,
                oids,
                oids,
                oids,
                oids,
                oids,
                publication);
    }

    private static String forServer(Sql sql, String query) throws SQLException {
        return query.replace(":schemas", sql.majorVersion() >= 15 ? "pg_publication_namespace" : NO_SCHEMAS);
    }
}
