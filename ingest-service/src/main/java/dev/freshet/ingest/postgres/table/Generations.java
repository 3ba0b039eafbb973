package dev.freshet.ingest.postgres.table;

import dev.freshet.ingest.postgres.connection.Sql;
import dev.freshet.model.upstream.GeneratedColumn.Difference;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The expressions of generated columns. */
final class Generations {
    /**
     * The stored tree gives the columns and collations that an expression uses. The names of the locale columns differ
     * between versions, so they are read as JSON. Collation 100 stands for the database's. The operators 3242 to 3245 order jsonb by it.
     */
    private static final String EXPRESSIONS = """
            WITH locale(id, deterministic, provider, sorts, letters) AS (
              SELECT c.oid::text, collisdeterministic, provider,
                CASE provider WHEN 'b' THEN 'C' ELSE coalesce(j->>'datcollate', j->>'collcollate') END,
                CASE provider WHEN 'b' THEN coalesce(j->>'datlocale', j->>'colllocale')
                  ELSE coalesce(j->>'datctype', j->>'collctype') END
              FROM pg_collation c, pg_database d,
                LATERAL (SELECT CASE c.oid WHEN 100 THEN to_jsonb(d) ELSE to_jsonb(c) END) settings(j),
                coalesce(j->>'datlocprovider', j->>'collprovider', 'c') provider
              WHERE datname = current_database())
            SELECT adrelid::int8, adnum, pg_get_expr(adbin, adrelid), md5(adbin::text),
              ARRAY(SELECT DISTINCT m[1]::int FROM regexp_matches(adbin::text, ':varattno ([0-9]+)', 'g') m ORDER BY 1),
              equality, sorting, lettering, getdatabaseencoding() <> 'UTF8'
            FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum, LATERAL (
              SELECT bool_or(NOT deterministic),
                bool_or(provider = 'i' OR sorts !~* '^(C|POSIX|C[.]UTF-?8)$' OR getdatabaseencoding() <> 'UTF8'),
                bool_or(provider = 'i' OR letters !~* 'UTF-?8' OR letters ~ '^(tr|az|crh|ku|tt)_')
              FROM locale WHERE id = ANY (ARRAY(SELECT m[1] FROM regexp_matches(adbin::text, ':inputcollid ([0-9]+)', 'g') m))
                OR (id = '100' AND adbin::text ~ ':opno 324[2-5] ')
            ) differences(equality, sorting, lettering)
            WHERE adrelid = ANY (?::oid[]) AND attgenerated <> ''""";

    private static final int FIRST_DIFFERENCE = 6;

    /** One column's expression in one relation, with the numbers of the columns that it reads. */
    record Generation(
            long relation,
            int column,
            String sql,
            String version,
            List<Integer> operands,
            List<Difference> differences) {}

    private final List<Generation> all;

    private Generations(List<Generation> all) {
        this.all = all;
    }

    static Generations read(Sql sql, Collection<RelationShape> relations) throws SQLException {
        List<Long> oids = relations.stream()
                .filter(relation -> relation.columns().stream()
                        .anyMatch(column -> !column.generated().isEmpty()))
                .map(RelationShape::oid)
                .toList();
        if (oids.isEmpty()) {
            return new Generations(List.of());
        }
        return new Generations(sql.list(
                EXPRESSIONS,
                row -> {
                    List<Difference> differences = new ArrayList<>();
                    int column = FIRST_DIFFERENCE;
                    for (Difference difference :
                            List.of(Difference.EQUALITY, Difference.ORDER, Difference.LETTERS, Difference.ENCODING)) {
                        if (row.getBoolean(column++)) {
                            differences.add(difference);
                        }
                    }
                    return new Generation(
                            row.getLong(1),
                            row.getInt(2),
                            row.getString(3),
                            row.getString(4),
                            List.of((Integer[]) row.getArray(5).getArray()),
                            differences);
                },
                Sql.array(oids)));
    }

    Optional<Generation> of(RelationShape relation, String columnName) {
        return relation.column(columnName)
                .flatMap(column -> all.stream()
                        .filter(generation ->
                                generation.relation == relation.oid() && generation.column == column.number())
                        .findAny());
    }
}
