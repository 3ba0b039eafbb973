package dev.freshet.ingest.postgres.table;

import dev.freshet.ingest.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The definitions that decide how stored values are spelled as text: enums' labels and composite types' fields, at any
 * depth of a type. Changing one changes rows without writing them.
 */
final class Spellings {
    private static final String QUERY = """
            WITH RECURSIVE reached(root, oid) AS (
                SELECT oid, oid FROM pg_type WHERE oid = ANY (?::oid[])
                UNION
                SELECT root, part FROM reached JOIN pg_type t USING (oid), LATERAL (
                    VALUES (typbasetype), (typelem)
                    UNION ALL SELECT atttypid FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0
                    UNION ALL SELECT rngsubtype FROM pg_range WHERE t.oid IN (rngtypid, rngmultitypid)) parts(part))
            SELECT root::int8, e.oid::int8, e.xmin::text::int8 FROM reached JOIN pg_enum e ON enumtypid = reached.oid
            UNION ALL
            SELECT root::int8, typrelid::int8, hashtext(ARRAY(
                SELECT attnum FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped ORDER BY 1)::text)
            FROM reached JOIN pg_type USING (oid) WHERE typrelid <> 0""";

    private record Definition(long typeOid, long oid, long version) {}

    private final Map<Long, List<Definition>> byType;

    private Spellings(Map<Long, List<Definition>> byType) {
        this.byType = byType;
    }

    static Spellings read(Sql sql, Collection<Long> typeOids) throws SQLException {
        return new Spellings(sql
                .list(QUERY, row -> new Definition(row.getLong(1), row.getLong(2), row.getLong(3)), Sql.array(typeOids))
                .stream()
                .collect(Collectors.groupingBy(Definition::typeOid)));
    }

    /** The version of each definition that these columns use, by the OID of the label or of the type's relation. */
    Map<Long, Long> of(Stream<RelationShape.Attribute> columns) {
        Map<Long, Long> versions = new TreeMap<>();
        columns.flatMap(column -> byType.getOrDefault(column.typeOid(), List.of()).stream())
                .forEach(definition -> versions.put(definition.oid(), definition.version()));
        return versions;
    }
}
