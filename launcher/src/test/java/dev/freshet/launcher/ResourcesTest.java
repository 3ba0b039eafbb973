package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON is written here with single quotes. */
class ResourcesTest {
    private static final Api api = SharedServer.api();
    private static TestDatabase upstream;

    @BeforeAll
    static void follow() {
        upstream = TestPostgres.shared().newDatabase();
        upstream.execute("""
    CREATE TABLE orders (id int PRIMARY KEY, cents int, data jsonb);
    INSERT INTO orders VALUES (1, 150, '[{"sku": "a"}]'), (2, 0, '[]');
    """);
        create(
                "sources",
                "{'name': 'typed', 'kind': 'postgres', 'url': '%s', 'tables': [{'table': 'orders'}], 'intoSchema': 'typed'}"
                        .formatted(upstream.url()));
    }

    @Test
    void whatIsReadCanBeWrittenBackAndDoesNothing() {
        List<String> paths = List.of(
                "/v1/sources/typed",
                "/v1/subsources/typed.orders",
                "/v1/secrets/typed_password",
                "/v1/schemas/public",
                create("schemas", "{'name': 'typed.too'}"),
                create("views", "{'name': '\\\"typed.too\\\".a/b c;d', 'query': 'SELECT 1 AS one; -- no more'}"),
                create(
                        "subsources",
                        "{'name': 'typed.paid', 'source': 'typed', 'table': 'orders', 'where': 'cents > 0 -- paid', 'onError': 'skip', 'partitions': 2, 'columns': [{'expression': 'id'}, {'expression': 'cents / 100', 'name': 'whole'}]}"),
                create(
                        "subsources",
                        "{'name': 'typed.items', 'source': 'typed', 'table': 'orders', 'transform': {'plugin': 'json_explode', 'parameters': {'column': 'data', 'path': '$'}, 'returns': [{'name': 'sku', 'type': 'varchar(8)'}]}}"),
                create(
                        "views",
                        "{'name': 'typed.total', 'query': 'SELECT sum(whole) FROM typed.paid', 'columnNames': ['total']}"),
                create("indexes", "{'name': 'typed.by_cents', 'relation': 'typed.orders', 'columns': ['cents']}"),
                create(
                        "aliases",
                        "{'name': 'typed.either', 'kind': 'any', 'members': ['typed.orders', 'typed.paid'], 'maxStaleness': '1 hour'}"),
                create(
                        "aliases",
                        "{'name': 'typed.ever', 'kind': 'history', 'members': ['typed.paid'], 'live': ['typed.orders'], 'boundaryColumn': 'id', 'boundaryAt': '1'}"));
        api.assertSame(upstream, "SELECT * FROM typed.total", "SELECT sum(cents / 100) AS total FROM orders");
        api.assertSame(upstream, "SELECT sku::text FROM typed.items", "SELECT 'a' AS sku");

        for (String path : paths) {
            Api.Response read = api.get(path);
            Api.Response written = api.call("PUT", path, read.ok().toString(), "If-Match", etag(read));

            assertThat(written.ok().get("changes")).as(path).isEmpty();
            assertThat(etag(written)).isEqualTo(etag(read));
            assertThat(api.get(path.substring(0, path.lastIndexOf('/'))).ok().get("items"))
                    .contains(read.json());
            assertThat(read.body()).doesNotContain(upstream.password());
        }
        assertThat(log())
                .contains("CREATE INDEX by_cents ON typed.orders (cents)")
                .doesNotContain(upstream.password());
    }

    @Test
    void aSecretChangesItsEtagAndIsNeverShown() {
        String path = "/v1/secrets/typed_key";
        Api.Response made = call("PUT", path, "{'name': 'typed_key', 'value': 'hunter2'}", "If-None-Match", "*");
        Api.Response again = call("PUT", path, "{'name': 'typed_key', 'value': 'hunter3'}", "If-None-Match", "*");
        Api.Response changed = call("PUT", path, "{'name': 'typed_key', 'value': 'hunter4'}", "If-Match", etag(made));
        Api.Response stale = call("DELETE", path, "", "If-Match", etag(made));

        assertThat(Stream.of(made, again, changed, stale).map(Api.Response::status))
                .containsExactly(201, 412, 200, 412);
        assertThat(api.get(path).body()).isEqualTo("{\"name\":\"typed_key\"}");
        assertThat(log()).contains("typed_key").doesNotContain("hunter");
    }

    @Test
    void ofRacingReplacementsOfAViewExactlyOneWins() {
        String path =
                create("views", "{'name': 'typed.raced', 'query': 'SELECT 0 AS n FROM typed.orders WHERE id = 1'}");
        String etag = etag(api.get(path));

        List<CompletableFuture<Integer>> racing = Stream.of(1, 2, 3, 4)
                .map(n -> CompletableFuture.supplyAsync(
                        () -> call(
                                        "PUT",
                                        path,
                                        "{'name': 'typed.raced', 'query': 'SELECT %d AS n FROM typed.orders WHERE id = 1'}"
                                                .formatted(n),
                                        "If-Match",
                                        etag)
                                .status(),
                        task -> new Thread(task).start()))
                .toList();
        List<Integer> statuses = racing.stream().map(CompletableFuture::join).toList();

        assertThat(statuses).containsExactlyInAnyOrder(200, 412, 412, 412);
        api.assertSame(upstream, "SELECT n FROM typed.raced", "SELECT " + (statuses.indexOf(200) + 1) + " AS n");
    }

    @Test
    void aTransactionTakesEffectWholeOrNotAtAll() {
        String path = create("views", "{'name': 'typed.price', 'query': 'SELECT 1 AS n'}");
        String changes = """
    {'changes': [
      {'action': 'create', 'view': {'name': 'typed.price_v2', 'query': 'SELECT 2 AS n'}},
      {'action': 'rename', 'kind': 'view', 'name': 'typed.price', 'to': 'price_v1', 'ifMatch': '%s'},
      {'action': 'create', 'alias': {'name': 'typed.price', 'members': ['typed.price_v1']}}]}""";
        String current = changes.formatted(etag(api.get(path)).replace("\"", ""));

        assertThat(call("POST", "/v1/catalog/transactions", changes.formatted("stale"))
                        .status())
                .isEqualTo(412);
        assertThat(call("POST", "/v1/catalog/transactions?dryRun=true", current)
                        .ok()
                        .get("changes"))
                .hasSize(3);
        assertThat(api.get("/v1/views/typed.price_v2").status()).isEqualTo(404);

        call("POST", "/v1/catalog/transactions", current).ok();
        call("PUT", "/v1/aliases/typed.price", "{'name': 'typed.price', 'members': ['typed.price_v2']}")
                .ok();
        api.assertSame(upstream, "SELECT n FROM typed.price", "SELECT 2 AS n");
        call("POST", "/v1/aliases/typed.price/rollback", "").ok();
        api.assertSame(upstream, "SELECT n FROM typed.price", "SELECT 1 AS n");

        assertThat(call("DELETE", "/v1/views/typed.price_v1", "").status()).isEqualTo(409);
        call("DELETE", "/v1/views/typed.price_v1?cascade=true", "").ok();
        assertThat(api.get("/v1/aliases/typed.price").status()).isEqualTo(404);
    }

    @Test
    void actionsAreTheStatementsOfTheirNames() {
        create("subsources", "{'name': 'typed.spare', 'source': 'typed', 'table': 'orders'}");
        call("POST", "/v1/sources/typed/pause", "").ok();
        String paused = api.get("/v1/sources/typed").body();
        assertThat(paused).contains("\"paused\":true");
        api.call("PUT", "/v1/sources/typed", paused.replace("\"paused\":true", "\"paused\":false"))
                .ok();
        assertThat(api.get("/v1/sources/typed").body())
                .isEqualTo(paused.replace("\"paused\":true", "\"paused\":false"));
        call("POST", "/v1/sources/typed/resume", "").ok();
        call("POST", "/v1/subsources/typed.spare/rebuild", "").ok();
        call("POST", "/v1/subsources/typed.spare/rename", "{'to': 'other'}").ok();

        assertThat(call("POST", "/v1/sources/typed/resync?dryRun=true", "").body())
                .contains("resync source");
        assertThat(log())
                .contains(
                        "ALTER SOURCE typed PAUSE",
                        "ALTER SUBSOURCE typed.spare REBUILD",
                        "ALTER SUBSOURCE typed.spare RENAME TO other");
    }

    @ParameterizedTest(name = "{0} {1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    POST   | views                  | {'name': 'v', 'query': 'SELECT 1', 'qeury': 1}                 | 400 | unknown field "qeury"
    POST   | views                  | {'name': 'v'}                                                  | 400 | "query" is missing
    POST   | views                  | {'name': null, 'query': 'SELECT 1'}                            | 400 | "name" is missing
    POST   | views                  | {'name': 5, 'query': 'SELECT 1'}                               | 400 | "name" is missing or has the wrong type
    POST   | views                  | {'name': 'a.', 'query': 'SELECT 1'}                            | 400 | "name" must be a name
    POST   | views                  | null                                                           | 400 | the request body
    POST   | views                  | {'name': 'v', 'query': 'SELECT 1; DROP SOURCE typed'}          | 400 | in "query": expected exactly one query
    POST   | views                  | {'name': 'v', 'query': 'SELECT nope FROM typed.orders'}        | 400 | in "query": column "nope" does not exist at 8
    POST   | views?dryrun=true      | {'name': 'v', 'query': 'SELECT 1'}                             | 400 | "dryrun" is unknown
    POST   | views?timeoutSeconds=0 | {'name': 'v', 'query': 'SELECT 1'}                             | 400 | timeoutSeconds must be above 0
    PUT    | views/w                | {'name': 'v', 'query': 'SELECT 1'}                             | 400 | "name" must be the name in the path
    POST   | secrets                | {'name': 's'}                                                  | 400 | "value" is missing
    POST   | sources                | {'name': 's', 'kind': 'postgres', 'url': '', 'paused': 'true'} | 400 | "paused" is missing or has the wrong type
    POST   | sources                | {'name': 's', 'kind': 'mysql', 'url': '', 'options': {'publication': 'p'}} | 400 | "options.publication" is not supported
    POST   | sources                | {'name': 's', 'kind': 'kafka', 'url': '', 'options': {'ssl_key': 'k'}}     | 400 | "options.ssl_key" is not supported
    POST   | sources                | {'name': 's', 'kind': 'kafka', 'url': '', 'options': {'username': null}}   | 400 | options.username
    POST   | subsources             | {'name': 's', 'source': 'typed', 'table': 'orders', 'envelope': 'upsert'}  | 400 | only to a source FROM KAFKA
    POST   | schemas                | {'name': 'typed'}                                              | 409 | already exists
    POST   | aliases                | {'name': 'a', 'members': ['b', null]}                          | 400 | "members[1]"
    POST   | aliases                | {'name': 'a', 'members': ['b', 'c\\ud800']}                     | 400 | "members[1]" holds a NUL or half
    POST   | aliases                | {'name': 'a', 'members': ['b'], 'kind': 'some'}                | 400 | "kind" must be one of: one, all
    POST   | aliases                | {'name': 'a', 'members': ['b'], 'live': ['c']}                 | 400 | "live" applies only
    POST   | subsources             | {'name': 's', 'source': 'typed', 'table': 'orders', 'columns': [{'expression': 'id'}, {'expression': '1 + nope'}]} | 400 | in "columns[1].expression": column "nope"
    POST   | catalog/transactions   | {'changes': []}                                                | 400 | "changes" must not be empty
    POST   | catalog/transactions   | {'changes': [{'action': 'create', 'view': {'name': 'v'}}]}     | 400 | "changes[0].view.query" is missing
    POST   | catalog/transactions   | {'changes': [{'action': 'pause', 'kind': 'view', 'name': 'v'}]}  | 400 | "changes[0].kind" must be one of: source
    POST   | catalog/transactions   | {'changes': [{'action': 'delete', 'kind': 'view', 'name': 'v'}]} | 400 | in "changes[0]": materialized view "v" does not exist
    GET    | views/typed.orders     | ``                                                             | 404 | does not exist
    DELETE | indexes/nope           | ``                                                             | 404 | index "nope" does not exist
    POST   | sources/nope/pause     | ``                                                             | 404 | source "nope" does not exist
    """)
    void aRefusalNamesItsCause(String method, String path, String json, int status, String detail) {
        Api.Response answer = call(method, "/v1/" + path, json);

        assertThat(answer.json().path("detail").asString() + " at "
                        + answer.json().path("position"))
                .contains(detail);
        assertThat(answer.status()).isEqualTo(status);
    }

    /** Gives the new object's path. */
    private static String create(String collection, String json) {
        Api.Response answer = call("POST", "/v1/" + collection, json);
        assertThat(answer.status()).as(answer.body()).isEqualTo(201);
        return answer.headers().firstValue("Location").orElseThrow();
    }

    private static Api.Response call(String method, String path, String json, String... headers) {
        return api.call(method, path, json.replace('\'', '"'), headers);
    }

    private static String etag(Api.Response answer) {
        return answer.headers().firstValue("ETag").orElseThrow(() -> new AssertionError(answer.body()));
    }

    private static String log() {
        return api.rows("SELECT statement FROM freshet.commands", Map.of()).toString();
    }
}
