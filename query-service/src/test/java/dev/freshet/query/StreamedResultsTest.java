package dev.freshet.query;

import static dev.freshet.query.ServedStore.DATABASE;
import static dev.freshet.query.ServedStore.get;
import static dev.freshet.query.ServedStore.insert;
import static dev.freshet.query.ServedStore.newSubsource;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Subsource;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Arrow streams are read by Arrow's own library. */
class StreamedResultsTest {
    private static final String NDJSON = "application/x-ndjson";
    private static final String ARROW = "application/vnd.apache.arrow.stream";
    private static final String FAILS_LATE = "SELECT n, 1 / (19000 - n) AS q FROM streamed";

    private record Table(Schema schema, List<List<String>> rows) {}

    @BeforeAll
    static void fill() {
        insert(newSubsource("streamed", new Field("n", Type.INTEGER)), "SELECT generate_series(1, 20000)");
    }

    @Test
    void ndjsonHasTheColumnsEachCopyOfARowAndACount() throws IOException {
        HttpResponse<InputStream> response =
                query(NDJSON, "SELECT 1.50 AS n, $$[1,\n2]$$::json AS n FROM generate_series(1, 2)");

        assertThat(response.headers().firstValue("Content-Type")).hasValue(NDJSON);
        assertThat(text(response).replaceFirst("\"time\":\\d+", "\"time\":0")).isEqualTo("""
                {"type":"columns","time":0,"columns":[{"name":"n","type":"numeric"},{"name":"n","type":"json"}],"notices":[]}
                {"type":"row","row":[1.50,[1, 2]]}
                {"type":"row","row":[1.50,[1, 2]]}
                {"type":"end","rowCount":2}
                """);
    }

    @Test
    void statementsAreAnsweredInTheSameForms() throws IOException {
        assertThat(text(query(NDJSON, "CREATE SCHEMA a")))
                .contains("\"notices\":[\"noted\"]", "[\"CREATE SCHEMA a\",\"false\"]");
        assertThat(arrow(query(ARROW, "CREATE SCHEMA a").body()).rows())
                .containsExactly(List.of("CREATE SCHEMA a", "false"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            boolean           | true                          | Bool                          | true
            smallint          | -32768                        | Int(16, true)                 | -32768
            integer           | -7                            | Int(32, true)                 | -7
            bigint            | 9223372036854775807           | Int(64, true)                 | 9223372036854775807
            real              | 1.1                           | FloatingPoint(SINGLE)         | 1.1
            double precision  | NaN                           | FloatingPoint(DOUBLE)         | NaN
            numeric(12,2)     | -12.5                         | Decimal(12, 2, 128)           | -12.50
            numeric(30,1)     | -123456789012345678901234.5   | Decimal(30, 1, 128)           | -123456789012345678901234.5
            numeric(50,40)    | -1.5                          | Decimal(50, 40, 256)          | -1.5000000000000000000000000000000000000000
            numeric(50,1)     | -1.5                          | Decimal(50, 1, 256)           | -1.5
            numeric(2,-3)     | 12345                         | Decimal(5, 0, 128)            | 12000
            numeric(2,4)      | 0.0012                        | Decimal(4, 4, 128)            | 0.0012
            numeric(90,1)     | 1                             | Utf8                          | 1.0
            numeric           | 1.500                         | Utf8                          | 1.500
            text              | naïve                         | Utf8                          | naïve
            bytea             | \\x00ff                        | Binary                        | 00ff
            uuid              | 00112233-4455-6677-8899-aabbccddeeff | FixedSizeBinary(16)    | 00112233445566778899aabbccddeeff
            date              | 1969-12-31                    | Date(DAY)                     | -1
            time              | 00:00:01.5                    | Time(MICROSECOND, 64)         | 1500000
            timestamp         | 2026-03-04 05:06:07.000008    | Timestamp(MICROSECOND, null)  | 2026-03-04T05:06:07.000008
            timestamptz       | 1970-01-01 01:00:02+01        | Timestamp(MICROSECOND, UTC)   | 2000000
            interval          | 14 months -3 days 0.000001 s  | Interval(MONTH_DAY_NANO)      | P14M-3D PT0.000001S
            jsonb             | {"a":1}                       | Utf8                          | {"a": 1}
            integer[]         | {1,NULL,3}                    | List                          | [1,null,3]
            text[]            | {}                            | List                          | []
            """)
    void arrowHasATypeForEachOfOurs(String type, String value, String arrowType, String read) throws IOException {
        Table table = arrow(query(
                        ARROW,
                        "SELECT v::%s AS v FROM (VALUES (1, NULL), (2, '%s'), (3, NULL)) AS t (n, v) ORDER BY n"
                                .formatted(type, value))
                .body());

        assertThat(table.schema().getFields().get(0).getType()).hasToString(arrowType);
        assertThat(table.rows()).containsExactly(List.of("null"), List.of(read), List.of("null"));
    }

    @Test
    void anEmptyArrowResultStillDescribesItself() throws IOException {
        Table table =
                arrow(query(ARROW, "SELECT '{}'::jsonb AS doc WHERE false").body());

        assertThat(table.rows()).isEmpty();
        assertThat(table.schema().getCustomMetadata())
                .containsEntry("freshet.notices", "[]")
                .containsKey("freshet.time");
        assertThat(table.schema().findField("doc").getMetadata())
                .containsEntry("freshet.type", "jsonb")
                .containsEntry("ARROW:extension:name", "arrow.json");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'NaN'::numeric(5,2)",
                "'infinity'::date",
                "'-infinity'::timestamptz",
                "'294276-12-31'::timestamp",
                "'24:00'::time",
                "'infinity'::interval",
                "'{{1},{2}}'::int[]"
            })
    void aValueThatArrowLacksIsRefusedAndCanBeHadAsText(String value) throws IOException {
        String sql = "SELECT " + value + " AS odd";
        HttpResponse<InputStream> refused = query(ARROW, sql);

        assertThat(refused.statusCode()).isEqualTo(422);
        assertThat(text(refused)).contains("out_of_range", "odd");
        assertThat(arrow(ServedStore.open(ARROW, Map.of("sql", sql, "format", "text"))
                                .body())
                        .rows())
                .isEqualTo(DATABASE.rows(sql.replace("timestamptz", "timestamp")));
    }

    @Test
    void aLateErrorIsTheLastNdjsonLine() throws IOException {
        HttpResponse<InputStream> response = query(NDJSON, FAILS_LATE);
        List<String> lines = text(response).lines().toList();

        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(lines).hasSizeGreaterThan(1000).noneMatch(line -> line.contains("\"end\""));
        assertThat(lines.get(lines.size() - 1))
                .startsWith("{\"type\":\"error\"")
                .contains("division_by_zero");
    }

    @Test
    void aLateErrorFailsAnArrowReaderAndCanBeReadAtTheEnd() throws IOException {
        HttpResponse<InputStream> response = query(ARROW, FAILS_LATE);
        byte[] bytes = response.body().readAllBytes();

        assertThat(response.statusCode()).isEqualTo(200);
        assertThatThrownBy(() -> arrow(new ByteArrayInputStream(bytes)))
                .hasMessageContaining("Unexpected end of stream");
        String tail = new String(bytes, UTF_8)
                .lines()
                .reduce((earlier, later) -> later)
                .orElseThrow();
        assertThat(JsonMapper.shared().readTree(tail).get("code").asString()).isEqualTo("division_by_zero");
    }

    @Test
    void theRowsRouteStreamsEveryRowOfItsTimeWhateverFollows() throws IOException {
        Subsource table = newSubsource("exported", new Field("id", Type.INTEGER), new Field("note", Type.TEXT));
        String rows = "SELECT n, repeat(md5(n::text), 200) FROM generate_series(1, 3000) AS n";
        insert(table, rows);

        HttpResponse<InputStream> paused = ServedStore.open(ARROW, "/v1/relations/exported/rows");
        ServedStore.change(table, rows + " WHERE n > 2990", "SELECT 0, 'new'");

        assertThat(arrow(paused.body()).rows()).isEqualTo(DATABASE.rows(rows));
        assertThat(get("/v1/relations/exported/rows?select=id&id=lt.9&order=id.desc&limit=1", "Accept", NDJSON)
                        .body()
                        .lines())
                .endsWith("{\"type\":\"row\",\"row\":{\"id\":8}}", "{\"type\":\"end\",\"rowCount\":1}");
        assertThat(get("/v1/relations/exported/rows?cursor=x", "Accept", NDJSON).status())
                .isEqualTo(400);
        assertThat(get("/v1/relations/absent/rows", "Accept", ARROW).status()).isEqualTo(404);
    }

    /** It would take terabytes to compute ahead of the client. */
    @Test
    void anEndlessResultGoesAsFarAsItsClientAndStopsWhenThatLeaves() throws IOException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(
                query(NDJSON, "SELECT a.n, b.n, c.n FROM streamed a, streamed b, streamed c")
                        .body(),
                UTF_8))) {
            assertThat(lines.lines().skip(100_000).findFirst().orElseThrow()).startsWith("{\"type\":\"row\"");
            assertThat(underWay()).isEqualTo(1);
        }
        await().until(() -> underWay() == 0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */*                                                           | application/json
            application/x-ndjson, application/json                        | application/json
            application/x-ndjson, */*                                     | application/x-ndjson
            application/json;q=0.5, application/vnd.apache.arrow.stream   | application/vnd.apache.arrow.stream
            text/csv                                                      | application/problem+json
            """)
    void acceptChoosesTheForm(String accept, String type) throws IOException {
        HttpResponse<InputStream> response = query(accept, "SELECT 1");
        response.body().close();

        assertThat(response.headers().firstValue("Content-Type")).hasValue(type);
    }

    private static double underWay() {
        return ServedStore.bean(MeterRegistry.class)
                .get("freshet.query.active.requests")
                .gauge()
                .value();
    }

    private static HttpResponse<InputStream> query(String accept, String sql) {
        return ServedStore.open(accept, Map.of("sql", sql));
    }

    private static String text(HttpResponse<InputStream> response) throws IOException {
        return new String(response.body().readAllBytes(), UTF_8);
    }

    private static Table arrow(InputStream stream) throws IOException {
        try (RootAllocator memory = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(stream, memory)) {
            List<List<String>> rows = new ArrayList<>();
            while (reader.loadNextBatch()) {
                for (int row = 0; row < reader.getVectorSchemaRoot().getRowCount(); row++) {
                    List<String> values = new ArrayList<>();
                    for (FieldVector vector : reader.getVectorSchemaRoot().getFieldVectors()) {
                        Object value = vector.getObject(row);
                        values.add(
                                value instanceof byte[] bytes
                                        ? HexFormat.of().formatHex(bytes)
                                        : String.valueOf(value));
                    }
                    rows.add(values);
                }
            }
            return new Table(reader.getVectorSchemaRoot().getSchema(), rows);
        }
    }
}
