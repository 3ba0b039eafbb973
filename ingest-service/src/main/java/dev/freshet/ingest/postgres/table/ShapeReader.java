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
                WHERE c.relpersistence <> 't')
            SELECT root::int8, json_build_object(
                'oid', c.oid::int8, 'schema', nspname, 'name', relname, 'sqlName', format('%I.%I', nspname, relname),
                'kind', relkind, 'persistence', relpersistence, 'identity', relreplident, 'fileNode', relfilenode::int8,
                'publicationEntry', coalesce((
                    SELECT r.oid::int8 FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid
                    WHERE prrelid = c.oid AND pubname = ? AND pubinsert AND pubupdate AND pubdelete AND pubtruncate), 0),
                'owned', pg_has_role(relowner, 'USAGE'),
                'readable', coalesce(has_table_privilege(c.oid, 'SELECT'), false),
                'schemaUsable', coalesce(has_schema_privilege(n.oid, 'USAGE'), false),
                'rowSecurity', row_security_active(c.oid),
                'columns', ARRAY(
                    SELECT json_build_object(
                        'number', attnum, 'name', attname, 'typeOid', atttypid::int8, 'typeModifier', atttypmod,
                        'typeName', format_type(atttypid, atttypmod), 'generated', attgenerated::text,
                        'version', a.xmin::text::int8)
                    FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
                'keys', ARRAY(
                    SELECT json_build_object(
                        'primary', indisprimary, 'identity', indisreplident, 'immediate', indimmediate,
                        'columns', ARRAY(
                            SELECT attname FROM generate_series(0, indnkeyatts - 1) place
                            JOIN pg_attribute ON attrelid = c.oid AND attnum = indkey[place] ORDER BY place))
                    FROM pg_index WHERE indrelid = c.oid AND indisvalid AND (indisprimary OR indisreplident)
                    ORDER BY indisreplident DESC))
            FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
            ORDER BY root, c.oid""";

    /** Every change to a catalog row gives it a new xmin, except to the statistics, which are written in place. */
    private static final String DIGEST = """
            SELECT concat(count(*), ' ', sum(hashtextextended(version::text, id::int8))) FROM (
                SELECT oid, xmin FROM pg_class WHERE oid = ANY (?::oid[])
                UNION ALL SELECT attrelid, xmin FROM pg_attribute WHERE attrelid = ANY (?::oid[]) AND attnum > 0
                UNION ALL SELECT indexrelid, xmin FROM pg_index WHERE indrelid = ANY (?::oid[])
                UNION ALL SELECT inhrelid, xmin FROM pg_inherits WHERE inhparent = ANY (?::oid[])
                UNION ALL SELECT oid, xmin FROM pg_publication_rel WHERE prrelid = ANY (?::oid[])
                UNION ALL SELECT oid, xmin FROM pg_publication
                UNION ALL SELECT oid, xmin FROM pg_enum
            ) versions(id, version)""";

    private ShapeReader() {}

    /**
     * By OID, those of the tables that exist.
     *
     * @param publication the publication whose entries are read; empty for none
     */
    public static Map<Long, TableShape> read(Sql sql, Collection<Long> oids, String publication) throws SQLException {
        List<Map.Entry<Long, RelationShape>> rows = sql.list(
                SHAPES,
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
        boolean streamsGenerated = streamsGeneratedColumns(sql);
        Map<Long, TableShape> shapes = new HashMap<>();
        trees.forEach((root, tree) -> shapes.put(root, new TableShape(root, tree, types, streamsGenerated)));
        return shapes;
    }

    public static boolean streamsGeneratedColumns(Sql sql) throws SQLException {
        return sql.majorVersion() >= 18;
    }

    /** A value that changes when these relations' definitions do, and is much cheaper to read than they are. */
    static String digest(Sql sql, Collection<Long> relationOids) throws SQLException {
        String oids = Sql.array(relationOids);
        return sql.strings(DIGEST, oids, oids, oids, oids, oids).get(0);
    }
}
