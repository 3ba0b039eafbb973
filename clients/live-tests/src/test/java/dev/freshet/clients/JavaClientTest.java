package dev.freshet.clients;

import static dev.freshet.launcher.harness.FreshetProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.freshet.client.Freshet;
import dev.freshet.client.ProblemException;
import dev.freshet.client.Update;
import dev.freshet.client.api.AliasesApi.CreateAliasRequest;
import dev.freshet.client.api.AliasesApi.DeleteAliasRequest;
import dev.freshet.client.api.AliasesApi.ReplaceAliasRequest;
import dev.freshet.client.api.RelationsApi.FollowChangesRequest;
import dev.freshet.client.api.RelationsApi.ReadRowsRequest;
import dev.freshet.client.api.SourcesApi.CreateSourceRequest;
import dev.freshet.client.api.SubsourcesApi.ReplaceSubsourceRequest;
import dev.freshet.client.api.ViewsApi.CreateViewRequest;
import dev.freshet.client.model.AliasDefinition;
import dev.freshet.client.model.Consistency;
import dev.freshet.client.model.ErrorCode;
import dev.freshet.client.model.Outcome;
import dev.freshet.client.model.Problem;
import dev.freshet.client.model.RowsPage;
import dev.freshet.client.model.SourceDefinition;
import dev.freshet.client.model.SourceKind;
import dev.freshet.client.model.SqlRequest;
import dev.freshet.client.model.SqlResult;
import dev.freshet.client.model.SubsourceDefinition;
import dev.freshet.client.model.ViewDefinition;
import dev.freshet.testkit.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class JavaClientTest {
    private static final double TIMEOUT = 120;
    private static final Freshet freshet = new Freshet(LiveServer.URL + "/", LiveServer.TOKEN);
    private static final TestDatabase shop = LiveServer.newShop();

    @BeforeAll
    static void createSource() {
        SourceDefinition source = new SourceDefinition()
                .name("shop")
                .kind(SourceKind.POSTGRES)
                .url(shop.url())
                .allTables(true);
        done(freshet.sources()
                .createSource(new CreateSourceRequest().sourceDefinition(source).timeoutSeconds(TIMEOUT)));
        done(freshet.views()
                .createView(new CreateViewRequest()
                        .viewDefinition(new ViewDefinition().name("late").query("SELECT * FROM orders WHERE id > 2"))));
        done(freshet.sql().runSql(new SqlRequest().sql("TABLE late").timeoutSeconds(TIMEOUT)));

        assertThat(source.toString()).doesNotContain(shop.password());
    }

    @Test
    void runsAQueryWithParametersAndKeepsEveryDigit() {
        String wide = "1" + "0".repeat(2000) + ".10";

        SqlResult answer = done(freshet.sql()
                .runSql(new SqlRequest()
                        .sql("SELECT total, $2::text, $3::numeric, repeat('x', 500000) FROM orders WHERE id = $1")
                        .params(Arrays.asList(2, null, wide))
                        .consistency(Consistency.UPSTREAM)));

        assertThat(answer.getColumns().get(0).getType()).isEqualTo("numeric(8,2)");
        assertThat(answer.getRows())
                .containsExactly(
                        Arrays.asList(new BigDecimal("5.00"), null, new BigDecimal(wide), "x".repeat(500_000)));
    }

    @Test
    void pagesThroughFilteredRowsAtOneTime() {
        List<RowsPage> pages = done(freshet.pages(new ReadRowsRequest()
                        .name("orders")
                        .where(List.of("id=gt.1", "id=neq.3", "note=eq.é & +1=%"))
                        .order("id.desc")
                        .limit(2))
                .collectList());

        assertThat(pages.stream()
                        .map(page -> page.getRows().stream()
                                .map(row -> row.get("id"))
                                .toList()))
                .containsExactly(List.of(5, 4), List.of(2));
        assertThat(pages.get(1).getTime()).isEqualTo(pages.get(0).getTime());
    }

    @Test
    void whatIsReadCanBeWrittenBack() {
        SubsourceDefinition orders = done(freshet.subsources().getSubsource("orders"));

        assertThat(done(freshet.subsources()
                                .replaceSubsource(new ReplaceSubsourceRequest()
                                        .name("orders")
                                        .subsourceDefinition(orders)))
                        .getChanges())
                .isEmpty();
    }

    @Test
    void swapsAnAliasOnlyFromTheEtagThatItRead() {
        String name = alias("a/b {c}");
        ResponseEntity<AliasDefinition> read = done(freshet.aliases().getAliasWithHttpInfo(name));
        String etag = read.getHeaders().getETag();

        done(freshet.aliases()
                .replaceAlias(new ReplaceAliasRequest()
                        .name(name)
                        .aliasDefinition(read.getBody().members(List.of("late")))
                        .ifMatch(etag)));

        assertThat(done(freshet.relations().readRows(new ReadRowsRequest().name(name)))
                        .getRows())
                .hasSize(3);
        assertThat(problemOf(freshet.aliases()
                                .deleteAlias(new DeleteAliasRequest().name(name).ifMatch(etag)))
                        .getCode())
                .isEqualTo(ErrorCode.PRECONDITION_FAILED);
    }

    @Test
    void followsUpstreamAcrossAConnectionThatBreaksWithinATransaction() {
        AtomicInteger connections = new AtomicInteger();
        WebClient.Builder flaky = WebClient.builder()
                .filter((request, next) -> next.exchange(request)
                        .map(response -> connections.incrementAndGet() == 1
                                ? response.mutate()
                                        .body(JavaClientTest::breakAfterARemoval)
                                        .build()
                                : response));

        List<Update> updates = done(new Freshet(LiveServer.URL, LiveServer.TOKEN, flaky)
                .follow(new FollowChangesRequest()
                        .name("orders")
                        .select("id,total")
                        .where(List.of("id=eq.1")))
                .filter(update -> !update.changes().isEmpty())
                .index()
                .concatMap(update -> update.getT1() > 0
                        ? Mono.just(update.getT2())
                        : Mono.fromRunnable(() -> shop.execute("UPDATE orders SET total = 9.90 WHERE id = 1"))
                                .subscribeOn(Schedulers.boundedElastic())
                                .thenReturn(update.getT2()))
                .take(2)
                .collectList());

        Map<String, Object> before = Map.of("id", 1, "total", new BigDecimal("2.50"));
        Map<String, Object> after = Map.of("id", 1, "total", new BigDecimal("9.90"));
        assertThat(updates)
                .extracting(Update::changes)
                .containsExactly(
                        List.of(new Update.Change(1, before)),
                        List.of(new Update.Change(-1, before), new Update.Change(1, after)));
        assertThat(updates.get(1).key()).containsExactly("id");
        assertThat(connections).hasValue(2);
    }

    @Test
    void aFeedGivesASwapAndEndsAtUntil() {
        String name = alias("bounded");
        long after = done(freshet.relations().readRows(new ReadRowsRequest().name(name)))
                .getTime();
        Outcome swap = done(freshet.aliases()
                .replaceAlias(new ReplaceAliasRequest()
                        .name(name)
                        .aliasDefinition(new AliasDefinition().name(name).members(List.of("late")))));

        List<Update> updates = done(freshet.follow(new FollowChangesRequest()
                        .name(name)
                        .select("id")
                        .after(after)
                        .until(swap.getTime()))
                .collectList());

        assertThat(updates.stream().flatMap(update -> update.changes().stream()))
                .containsExactlyInAnyOrder(
                        new Update.Change(-1, Map.of("id", 1)), new Update.Change(-1, Map.of("id", 2)));
        assertThat(updates).last().extracting(Update::time).isEqualTo(swap.getTime());
    }

    @Test
    void aFeedEndsWithTheProblemThatStopsIt() {
        String name = alias("dropped");
        Mono<Outcome> drop = freshet.aliases()
                .deleteAlias(new DeleteAliasRequest().name(name))
                .cache();

        assertThat(problemOf(freshet.follow(new FollowChangesRequest().name(name))
                                .concatMap(update -> drop)
                                .then())
                        .getCode())
                .isEqualTo(ErrorCode.NOT_FOUND);
        assertThat(done(drop).getChanges()).hasSize(1);
    }

    @Test
    void aFailureIsAProblem() {
        Problem problem = problemOf(freshet.sql().runSql(new SqlRequest().sql("SELECT nope FROM orders")));

        assertThat(problem.getCode()).isEqualTo(ErrorCode.UNKNOWN_NAME);
        assertThat(problem.getPosition()).isEqualTo(8);
        assertThat(problemOf(new Freshet(LiveServer.URL, null).views().listViews())
                        .getStatus())
                .isEqualTo(401);
    }

    private static String alias(String name) {
        done(freshet.aliases()
                .createAlias(new CreateAliasRequest()
                        .aliasDefinition(new AliasDefinition().name(name).members(List.of("orders")))));
        return name;
    }

    private static <T> T done(Mono<T> call) {
        return call.block(PATIENCE);
    }

    private static Problem problemOf(Mono<?> call) {
        return assertThatExceptionOfType(ProblemException.class)
                .isThrownBy(() -> done(call))
                .actual()
                .problem();
    }

    private static Flux<DataBuffer> breakAfterARemoval(Flux<DataBuffer> body) {
        return body.map(piece -> {
                    String text = piece.toString(StandardCharsets.UTF_8);
                    DataBufferUtils.release(piece);
                    return text.replaceFirst("(\"diff\":-1.*\n)(?s).*", "$1");
                })
                .takeUntil(text -> text.contains("\"diff\":-1"))
                .<DataBuffer>map(
                        text -> DefaultDataBufferFactory.sharedInstance.wrap(text.getBytes(StandardCharsets.UTF_8)))
                .concatWith(Mono.error(new IOException("the connection broke")));
    }
}
