package dev.freshet.ingest.postgres.table;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.ingest.postgres.connection.Sql;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Maps upstream types to ours. */
final class TypeMapper {
    private static final String TYPES = """
            WITH RECURSIVE reached(oid) AS (
                SELECT unnest(?::oid[])
                UNION
                SELECT CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END FROM reached JOIN pg_type USING (oid))
            SELECT oid::int8, typbasetype::int8, typtypmod, format_type(typbasetype, typtypmod),
                   CASE WHEN typinput = 'array_in'::regproc THEN typelem::int8 ELSE 0 END, typdelim = ',', typtype = 'e',
                   ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
                   ARRAY(SELECT oid::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder)
            FROM reached JOIN pg_type t USING (oid)""";

    /** The OIDs of built-in types never change. */
    private static final Map<Long, Kind> BUILT_IN = Map.ofEntries(
            Map.entry(16L, Kind.BOOLEAN),
            Map.entry(17L, Kind.BYTEA),
            Map.entry(20L, Kind.BIGINT),
            Map.entry(21L, Kind.SMALLINT),
            Map.entry(23L, Kind.INTEGER),
            Map.entry(25L, Kind.TEXT),
            Map.entry(114L, Kind.JSON),
            Map.entry(700L, Kind.REAL),
            Map.entry(701L, Kind.DOUBLE),
            Map.entry(1042L, Kind.CHAR),
            Map.entry(1043L, Kind.VARCHAR),
            Map.entry(1082L, Kind.DATE),
            Map.entry(1083L, Kind.TIME),
            Map.entry(1114L, Kind.TIMESTAMP),
            Map.entry(1184L, Kind.TIMESTAMPTZ),
            Map.entry(1186L, Kind.INTERVAL),
            Map.entry(1700L, Kind.NUMERIC),
            Map.entry(2950L, Kind.UUID),
            Map.entry(3802L, Kind.JSONB));

    /** Lengths and numeric modifiers are stored with the size of a value's header added. */
    private static final int HEADER_BYTES = 4;

    private static final int ANY_INTERVAL_PRECISION = 0xFFFF;

    /** A row of {@code pg_type}. The base is 0 unless it is a domain, and the element unless it is an array. */
    private record Definition(
            long oid,
            long base,
            int baseModifier,
            String baseName,
            long element,
            boolean commaDelimited,
            boolean isEnum,
            List<String> labels,
            List<String> labelIds) {}

    private final Map<Long, Definition> definitions;

    private TypeMapper(Map<Long, Definition> definitions) {
        this.definitions = definitions;
    }

    static TypeMapper read(Sql sql, Collection<Long> typeOids) throws SQLException {
        List<Definition> definitions = sql.list(
                TYPES,
                row -> new Definition(
                        row.getLong(1),
                        row.getLong(2),
                        row.getInt(3),
                        row.getString(4),
                        row.getLong(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        List.of((String[]) row.getArray(8).getArray()),
                        List.of((String[]) row.getArray(9).getArray())),
                Sql.array(typeOids));
        return new TypeMapper(definitions.stream().collect(Collectors.toMap(Definition::oid, Function.identity())));
    }

    Type typeOf(RelationShape.Attribute column) {
        return map(column.typeOid(), column.typeModifier(), column.typeName());
    }

    /** The labels of the enum that a type holds, through any domains and arrays, by their OIDs. */
    Map<String, String> labelsById(long typeOid) {
        Definition definition = definitions.get(typeOid);
        if (definition == null) {
            return Map.of();
        }
        if (!definition.isEnum()) {
            return labelsById(definition.base() != 0 ? definition.base() : definition.element());
        }
        return IntStream.range(0, definition.labels().size())
                .boxed()
                .collect(Collectors.toMap(definition.labelIds()::get, definition.labels()::get));
    }

    private Type map(long oid, int modifier, String qualifiedName) {
        Kind kind = BUILT_IN.get(oid);
        if (kind != null) {
            return builtIn(kind, modifier);
        }
        // Our search path is pg_catalog alone, but users know their types as the default one spells them.
        String name = qualifiedName.replaceFirst("^public\\.", "");
        Definition definition = definitions.get(oid);
        if (definition == null) {
            return Type.other(name);
        }
        if (definition.base() != 0) {
            return map(definition.base(), definition.baseModifier(), definition.baseName());
        }
        if (definition.isEnum()) {
            return Type.enumOf(name, definition.labels());
        }
        if (definition.element() != 0 && definition.commaDelimited()) {
            Type element = map(definition.element(), modifier, name.replaceFirst("\\[]$", ""));
            return element.kind() == Kind.ARRAY ? Type.other(name) : Type.arrayOf(element);
        }
        return Type.other(name);
    }

    private static Type builtIn(Kind kind, int modifier) {
        if (modifier < 0) {
            return Type.of(kind);
        }
        int unpadded = modifier - HEADER_BYTES;
        return switch (kind) {
            case CHAR, VARCHAR -> Type.of(kind, unpadded);
            // The scale is a signed number of 11 bits.
            case NUMERIC -> Type.numeric(unpadded >>> 16, ((unpadded & 0x7FF) ^ 0x400) - 0x400);
            // The high half limits an interval's fields, which its values obey already.
            case INTERVAL ->
                (modifier & 0xFFFF) == ANY_INTERVAL_PRECISION ? Type.INTERVAL : Type.of(kind, modifier & 0xFFFF);
            default -> Type.of(kind, modifier);
        };
    }
}
