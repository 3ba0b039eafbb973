package dev.freshet.transform.subsource;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.KeyspaceIds;
import dev.freshet.columns.vector.Batch;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import dev.freshet.columns.vector.LongColumn;
import dev.freshet.dataflow.expression.Expression;
import dev.freshet.dataflow.operator.Profile;
import dev.freshet.dataflow.operator.Supervisor;
import dev.freshet.dataflow.run.Contents;
import dev.freshet.dataflow.run.Read;
import dev.freshet.dataflow.trace.Trace;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.HiddenColumn;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.OnError;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.Selection;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.parse.Statements;
import dev.freshet.sql.planner.PlannedQuery;
import dev.freshet.sql.planner.Planner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are routed as transform does it, and read as query does. */
class RoutingTest {
    private static final List<Field> COLUMNS = List.of(
            new Field("id", Type.INTEGER),
            new Field("sku", Type.TEXT),
            new Field("price", Type.numeric(6, 2)),
            new Field("weight", Type.NUMERIC),
            new Field("code", Type.of(Kind.CHAR, 4)),
            new Field("score", Type.DOUBLE));
    private static final List<String> IDS = COLUMNS.stream().map(Field::name).toList();

    /** Each of four ranges fills about three chunks. */
    private static final Routed LARGE = Routed.of(12 * Batch.TARGET_ROWS, 4, "sku", false);

    @Test
    void anIdIsTheXxHashOfThePartitioningColumnOrElseOfTheKey() {
        Batch row = Batch.inserting(List.of(BytesColumn.of("test1", "", null), BytesColumn.of("b", "b", "b")), 3);
        assertThat(Arrays.stream(routing(List.of(0)).upstreamIds(row).values()).mapToObj(HexFormat.of()::toHexDigits))
                .containsExactly("d01ab7e4d6978f0b", "99e9d85137db46ef", "99e9d85137db46ef");
        assertThat(routing(List.of(0, 1)).upstreamIds(row).values())
                .containsExactly(KeyspaceIds.of(BytesColumn.of("test1\0b", "\0b", "\0b")));
        assertThat(LARGE.rows("SELECT DISTINCT _keyspace_id FROM t WHERE sku = 'test1'"))
                .containsExactly("\\xd01ab7e4d6978f0b");
    }

    @ParameterizedTest
    @CsvSource({
        "0000000000000000, 3, 0",
        "5555555555555555, 3, 0",
        "5555555555555556, 3, 1",
        "7fffffffffffffff, 2, 0",
        "8000000000000000, 2, 1",
        "ffffffffffffffff, 1, 0",
        "ffffffffffffffff, 256, 255"
    })
    void sharesAreEqual(String id, int count, int share) {
        assertThat(KeyspaceIds.share(Long.parseUnsignedLong(id, 16), count)).isEqualTo(share);
    }

    /** The id of test1 starts with d0, and that of test2 with 87. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sku = 'test1'                                            |         | 3
            sku = $1                                                 | test1   | 3
            sku IN ($1, 'test2', NULL)                               | test1   | 2 3
            sku = ANY ($1)                                           | {test1} | 3
            sku = 'test1' OR sku = 'test2'                           |         | 2 3
            _keyspace_id >= '\\x40' AND _keyspace_id < '\\x80'       |         | 1
            _keyspace_id < $1                                        | \\x41   | 0 1
            _keyspace_id <= '\\x40'                                  |         | 0
            _keyspace_id >= '\\xc0'                                  |         | 3
            _keyspace_id < '\\x80' AND sku = 'test1'                 |         | ""
            sku <> 'test1'                                           |         | 0 1 2 3
            """)
    void aReadTouchesOnlyTheChunksOfTheRangesThatItNeeds(String condition, String parameter, String ranges) {
        List<Long> wanted = Stream.of(ranges.split(" "))
                .filter(range -> !range.isEmpty())
                .map(Long::valueOf)
                .toList();
        long chunks = wanted.stream().mapToLong(LARGE::chunksOf).sum();
        Profile scan = LARGE.scan("SELECT * FROM t WHERE " + condition, parameter);
        assertThat(LARGE.run.chunks()).hasSize(12);
        assertThat(scan.batches()).isLessThanOrEqualTo(chunks).isGreaterThanOrEqualTo(2L * wanted.size());
        assertThat(scan.rows())
                .isEqualTo(wanted.stream().mapToLong(LARGE::rowsOf).sum());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id = 77             | 1
            id IN (77, 78)      | 2
            id BETWEEN 10 AND 19 | 10
            """)
    void aLookupByKeySeeksInEachRange(String condition, long rows) {
        assertThat(LARGE.scanned("SELECT * FROM t WHERE " + condition)).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            price  | price = 1.5      | true
            code   | code = 'c1'      | true
            id     | id IN (3, 4::bigint) AND sku <> '' | true
            weight | weight = 1       | false
            score  | score = 0        | false
            """)
    void onlyAColumnWithOneTextForEachValueSparesRanges(String column, String condition, boolean spares) {
        Routed stored = Routed.of(400, 7, column, false);
        assertThat(stored.scanned("SELECT * FROM t WHERE " + condition) < 200).isEqualTo(spares);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sku", "price", "weight", "code", "score", "id"})
    void partitionsChangeNoAnswer(String column) {
        for (boolean plugin : List.of(false, true)) {
            Routed whole = Routed.of(300, 1, column, plugin);
            for (int count : List.of(2, 7, 256)) {
                Routed parted = Routed.of(300, count, column, plugin);
                for (String condition : List.of(
                        "sku = 'test1'",
                        "sku IN ('test2', 'test3', NULL)",
                        "sku = ANY ('{test4,test5,NULL}')",
                        "sku IS NULL",
                        "price = 1.500",
                        "price IN (1.505, 2.5, 1e9)",
                        "weight = 1",
                        "code = 'c1      '",
                        "code::text = 'c2'",
                        "score = 0",
                        "id = 7::bigint",
                        "id IN (7, 9, 5000000000)",
                        "id = 7.0",
                        "id > 250",
                        "id = 8 OR sku = 'test1'",
                        "_keyspace_id > '\\x33' AND _keyspace_id <= '\\xc1'",
                        "_keyspace_id < '\\x8000000000000000ff'",
                        "_keyspace_id <= '\\x8000000000000000'",
                        "_keyspace_id >= '\\x80' AND id < 90",
                        "_keyspace_id >= ''")) {
                    String query = "SELECT id FROM t WHERE " + condition + " ORDER BY id DESC";
                    assertThat(parted.rows(query))
                            .as("%s in %d", query, count)
                            .isNotEmpty()
                            .isEqualTo(whole.rows(query));
                }
            }
        }
    }

    private static Routing routing(List<Integer> key) {
        return new Routing(mirror(key), subsource(SubsourceOptions.DEFAULT, false));
    }

    private static Mirror mirror(List<Integer> key) {
        List<UpstreamColumn> columns = COLUMNS.stream()
                .map(column -> new UpstreamColumn(column.name(), column.name(), column.type()))
                .toList();
        return new Mirror(2, 1, new UpstreamTable("1", "public", "t", columns, key));
    }

    private static Subsource subsource(SubsourceOptions options, boolean plugin) {
        return new Subsource(
                3,
                new QualifiedName("public", "t"),
                1,
                2,
                COLUMNS,
                IDS,
                plugin ? List.of() : List.of(0),
                !plugin,
                Selection.PLAIN,
                plugin ? new PluginCall("any", Map.of(), COLUMNS) : null,
                options,
                Retention.DEFAULT,
                null);
    }

    private record Routed(Subsource subsource, Run run) {
        /** A plugin gives every third row the id that starts the upper half. */
        static Routed of(int size, int partitions, String partitionBy, boolean plugin) {
            List<IntFunction<String>> texts = List.of(
                    String::valueOf,
                    row -> row % 101 == 0 ? null : "test" + row % 1000,
                    row -> row % 50 + ".5",
                    row -> row % 9 + "." + "0".repeat(row % 7),
                    row -> "c" + row % 40,
                    row -> (row % 2 == 0 ? "-" : "") + row % 9);
            List<Column> columns = new ArrayList<>();
            for (int index = 0; index < texts.size(); index++) {
                Type type = COLUMNS.get(index).type();
                ColumnBuilder values = ColumnBuilder.of(type.layout(), size);
                IntStream.range(0, size)
                        .mapToObj(texts.get(index))
                        .forEach(text -> TextForm.of(type).parse(text, values));
                columns.add(values.build());
            }
            Subsource subsource =
                    RoutingTest.subsource(new SubsourceOptions(OnError.FAIL, partitions, partitionBy), plugin);
            long[] ids = new long[size];
            Arrays.fill(ids, Long.MIN_VALUE);
            boolean[] absent = new boolean[size];
            IntStream.range(0, size).forEach(row -> absent[row] = !plugin || row % 3 != 0);
            Batch routed = new Routing(mirror(List.of(0)), subsource)
                    .route(Batch.inserting(columns, size), LongColumn.of(ids), new LongColumn(ids, absent, size));
            List<Column> stored = new ArrayList<>(routed.columns());
            if (plugin) {
                stored.add(TextForm.of(Type.UUID).parse("0".repeat(32)).repeat(0, size));
            }
            return new Routed(
                    subsource, Run.of(RowOrder.of(subsource.types(), subsource.key()), routed.withColumns(stored)));
        }

        long rowsOf(long range) {
            return run.batches().stream()
                    .mapToLong(batch -> count(batch, range))
                    .sum();
        }

        long chunksOf(long range) {
            return run.batches().stream()
                    .filter(batch -> count(batch, range) > 0)
                    .count();
        }

        private long count(Batch batch, long range) {
            LongColumn ranges = (LongColumn) batch.column(subsource.position(HiddenColumn.RANGE));
            return IntStream.range(0, batch.size())
                    .filter(row -> ranges.get(row) == range)
                    .count();
        }

        /** The first column of the answer. */
        List<String> rows(String sql) {
            PlannedQuery query = plan(sql);
            TextForm form = TextForm.of(query.fields().get(0).type());
            List<String> rows = new ArrayList<>();
            Read.run(query.plan(), contents(), List.of(), 0, Supervisor.NONE)
                    .forEachRemaining(batch -> IntStream.range(0, batch.size())
                            .forEach(row -> rows.add(form.format(batch.column(0), row))));
            return rows;
        }

        Profile scan(String sql, String parameter) {
            List<Profile> scans = scans(sql, parameter);
            assertThat(scans).hasSize(1);
            return scans.get(0);
        }

        long scanned(String sql) {
            return scans(sql, null).stream().mapToLong(Profile::rows).sum();
        }

        private List<Profile> scans(String sql, String parameter) {
            PlannedQuery query = plan(sql);
            List<Expression.Literal> parameters = query.parameterTypes().stream()
                    .map(type -> new Expression.Literal(type, parameter))
                    .toList();
            return leaves(Read.analyze(query.plan(), contents(), parameters, 0, Supervisor.NONE))
                    .toList();
        }

        private static Stream<Profile> leaves(Profile operator) {
            return operator.inputs().isEmpty()
                    ? Stream.of(operator)
                    : operator.inputs().stream().flatMap(Routed::leaves);
        }

        private PlannedQuery plan(String sql) {
            Catalog catalog = Catalog.EMPTY
                    .with(new Source(1, "s", SourceKind.POSTGRES, "", null, false))
                    .with(mirror(List.of(0)))
                    .with(subsource);
            return Planner.planRead(Statements.parseQuery(sql, 0), Names.of(catalog));
        }

        private Map<Long, Contents> contents() {
            return Map.of(subsource.id(), Contents.of(Trace.of(run)));
        }
    }
}
