package dev.freshet.query;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.sort.Delta;
import dev.freshet.columns.sort.RowOrder;
import dev.freshet.columns.sort.Run;
import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.vector.BatchBuilder;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.CatalogApi.Request;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.service.api.CatalogApi.Twin;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.AwaitRequest;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.LeaveRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocation;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.api.TransformApi.PluginStatus;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.settings.Role;
import dev.freshet.store.Store;
import dev.freshet.store.collection.SourceCommit;
import dev.freshet.store.collection.WrittenAhead;
import dev.freshet.store.lease.Lease;
import dev.freshet.store.timeline.Cursor;
import dev.freshet.store.timeline.Frontiers;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One query service on a real store, to which tests commit as the other services would. */
final class ServedStore {
    static final TestDatabase DATABASE = TestPostgres.shared().newDatabase();

    /** What the stand-in for ingest answers. */
    static volatile Mono<Long> upstreamSequence = Mono.just(0L);

    /** What the stand-in for the catalog stages, and what it has been told to remove. */
    static volatile Mono<CatalogApi.Twin> stagedTwin = Mono.empty();

    static final List<CatalogApi.Twin> REMOVED_TWINS = new CopyOnWriteArrayList<>();

    private static final ConfigurableApplicationContext SERVICE =
            ServiceRunner.start(Role.QUERY, Application.class, "--freshet.port=0", "--freshet.store=" + DATABASE.url());
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    static final Store STORE = SERVICE.getBean(Store.class);
    static final Lease LEASE = await(STORE.leases().acquire("tests", Duration.ofHours(1)));

    private ServedStore() {}

    record Response(int status, String body) {
        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        /** The values of a successful answer, whose rows may be arrays or objects. */
        List<List<String>> rows() {
            if (status != 200) {
                throw new AssertionError(body);
            }
            return json().get("rows")
                    .valueStream()
                    .map(row -> row.valueStream()
                            .map(value -> value.isNull() ? null : value.asString())
                            .toList())
                    .toList();
        }
    }

    /** A subsource that has not loaded yet, with a source of its own by the same name. Its first column is its key. */
    static Subsource newSubsource(String name, Field... columns) {
        Catalog base = await(STORE.catalog().current());
        long id = base.nextId();
        List<UpstreamColumn> upstream = Stream.of(columns)
                .map(column -> new UpstreamColumn(column.name(), column.name(), column.type()))
                .toList();
        Subsource subsource = new Subsource(
                id + 2,
                new QualifiedName("public", name),
                id,
                id + 1,
                List.of(columns),
                upstream.stream().map(UpstreamColumn::id).toList(),
                List.of(0));
        Catalog draft = base.with(new Source(id, name, SourceKind.POSTGRES, "postgresql://app@db/shop", null, false))
                .with(new Mirror(id + 1, id, new UpstreamTable("1", "public", name, upstream, List.of(0))))
                .with(subsource);
        await(STORE.catalog().commit(base, draft, List.of("CREATE SOURCE " + name), "tester"));
        return subsource;
    }

    /** Inserts the rows that PostgreSQL gives for a query, and returns the commit's time. */
    static long insert(Subsource table, String query) {
        return insert(table, query, 0);
    }

    /** Also moves the source's cursor by {@code entries}. */
    static long insert(Subsource table, String query, int entries) {
        return commit(table, rows(table, query), entries, table.mirrorId());
    }

    /** Removes the rows of one query and adds those of another, at one time. */
    static long change(Subsource table, String removed, String added) {
        Delta adding = rows(table, added);
        return commit(
                table,
                Delta.merge(adding.rows().order(), List.of(rows(table, removed).negate(), adding)),
                0,
                table.mirrorId());
    }

    private static Delta rows(Subsource table, String query) {
        BatchBuilder batch = new BatchBuilder(table.types(), 0);
        for (List<String> row : DATABASE.rows(query)) {
            for (int index = 0; index < row.size(); index++) {
                TextForm.of(table.types().get(index)).parse(row.get(index), batch.column(index));
            }
            ((BytesColumn.Builder) batch.column(row.size())).appendBytes(new byte[Long.BYTES], 0, Long.BYTES);
            batch.endRow(1);
        }
        return Delta.of(Run.of(RowOrder.of(table.types(), table.key()), batch.build()));
    }

    /** Commits as transform would, and returns the time. */
    static long commit(Subsource table, Delta delta, int entries, long fedBy) {
        Frontiers now = await(STORE.timeline().fresh());
        Cursor cursor = now.source(table.sourceId()).orElseThrow().applied();
        Set<Long> starting = now.collection(table.id()).orElseThrow().started() ? Set.of() : Set.of(table.id());
        SourceCommit commit = new SourceCommit(
                table.sourceId(),
                cursor,
                cursor.sequence() + entries,
                Map.of(table.id(), delta),
                starting.stream().collect(Collectors.toMap(each -> each, each -> WrittenAhead.NOTHING)),
                Map.of(table.id(), fedBy));
        return await(STORE.collections().commitSource(LEASE, commit)).time();
    }

    static void redefine(CatalogObject object) {
        transact(base -> base.with(object));
    }

    /** Commits a change to the catalog, and returns its time. */
    static long transact(UnaryOperator<Catalog> change) {
        Catalog base = await(STORE.catalog().current());
        return await(STORE.catalog().commit(base, change.apply(base), List.of(), "tester"))
                .time();
    }

    static Response sql(String sql, Object... fieldsAndValues) {
        return sendSql(sql, fieldsAndValues).join();
    }

    static CompletableFuture<Response> sendSql(String sql, Object... fieldsAndValues) {
        Map<Object, Object> body = new HashMap<>(Map.of("sql", sql));
        for (int index = 0; index < fieldsAndValues.length; index += 2) {
            body.put(fieldsAndValues[index], fieldsAndValues[index + 1]);
        }
        return post(JsonMapper.shared().writeValueAsString(body));
    }

    static CompletableFuture<Response> post(String body) {
        return send(request("/v1/sql")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    static Response get(String path, String... headersAndValues) {
        HttpRequest.Builder request = request(path.replace("\"", "%22").replace(" ", "%20"));
        return send(headersAndValues.length == 0 ? request : request.headers(headersAndValues))
                .join();
    }

    /** The lines of an answer, as they come. */
    static Stream<String> stream(String path) {
        return HTTP.sendAsync(request(path).build(), HttpResponse.BodyHandlers.ofLines())
                .join()
                .body();
    }

    /** A response whose body is taken only as it is read. */
    static HttpResponse<InputStream> open(String accept, String path) {
        return open(request(path).header("Accept", accept));
    }

    static HttpResponse<InputStream> open(String accept, Map<String, Object> sqlRequest) {
        return open(request("/v1/sql")
                .headers("Accept", accept, "Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(sqlRequest))));
    }

    private static HttpResponse<InputStream> open(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream())
                .join();
    }

    static <T> T bean(Class<T> type) {
        return SERVICE.getBean(type);
    }

    static <T> T await(Mono<T> result) {
        return requireNonNull(result.block());
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ServiceRunner.port(SERVICE) + path));
    }

    private static CompletableFuture<Response> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> new Response(response.statusCode(), response.body()));
    }

    @Configuration(proxyBeanMethods = false)
    @Import(QueryConfiguration.class)
    static class Application {
        /** Answers with what it was asked. */
        @Bean
        CatalogApi catalog() {
            return new CatalogApi() {
                @Override
                public Mono<Result> execute(Request request) {
                    return Mono.just(new Result(
                            7,
                            List.of("sql", "dry"),
                            List.of(List.of(request.sql(), String.valueOf(request.dryRun()))),
                            List.of("noted")));
                }

                @Override
                public Mono<Void> heal(HealRequest request) {
                    return Mono.empty();
                }

                @Override
                public Mono<Twin> stageTwin(TwinRequest request) {
                    return stagedTwin;
                }

                @Override
                public Mono<Void> removeTwin(Twin twin) {
                    return Mono.fromRunnable(() -> REMOVED_TWINS.add(twin));
                }
            };
        }

        @Bean
        TransformApi transform() {
            return new TransformApi() {
                @Override
                public Mono<Void> check(CheckRequest request) {
                    return Mono.error(new AssertionError("only the catalog checks calls"));
                }

                @Override
                public Mono<List<PluginStatus>> plugins() {
                    return Mono.just(List.of());
                }
            };
        }

        @Bean
        IngestApi ingest() {
            return new IngestApi() {
                @Override
                public Mono<Description> describe(DescribeRequest request) {
                    return Mono.error(new AssertionError("reads describe nothing"));
                }

                @Override
                public Mono<Relocation> relocate(RelocateRequest request) {
                    return Mono.error(new AssertionError("only the catalog relocates tables"));
                }

                @Override
                public Mono<Void> leave(LeaveRequest request) {
                    return Mono.error(new AssertionError("only the catalog moves sources"));
                }

                @Override
                public Mono<Long> awaitUpstream(AwaitRequest request) {
                    return upstreamSequence;
                }
            };
        }
    }
}
