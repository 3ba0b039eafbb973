package dev.freshet.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.api.CatalogApi;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.AwaitRequest;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.LeaveRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocation;
import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.problem.Problem;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.secret.SecretCipher;
import dev.freshet.service.security.Peers;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import dev.freshet.store.Store;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** The catalog service as it runs apart: called over HTTP, and calling ingest over HTTP. */
class CatalogApplicationTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final FakeIngest upstream = new FakeIngest();
    private static final List<String> logged = new CopyOnWriteArrayList<>();

    private static TestPostgres postgres;
    private static TestDatabase database;
    private static ConfigurableApplicationContext ingest;
    private static ConfigurableApplicationContext service;
    private static CatalogApi catalog;

    @RestController
    static final class IngestController implements IngestApi {
        @Override
        public Mono<Description> describe(DescribeRequest request) {
            return upstream.describe(request);
        }

        @Override
        public Mono<Relocation> relocate(RelocateRequest request) {
            return new FakeIngest().relocate(request);
        }

        @Override
        public Mono<Void> leave(LeaveRequest request) {
            return new FakeIngest().leave(request);
        }

        @Override
        public Mono<Long> awaitUpstream(AwaitRequest request) {
            return upstream.awaitUpstream(request);
        }
    }

    @BeforeAll
    static void start(@TempDir Path data) {
        postgres = TestPostgres.start(Map.of());
        database = postgres.newDatabase();
        ingest = ServiceRunner.start(Role.GATEWAY, IngestController.class, "--freshet.port=0");
        service = ServiceRunner.start(
                Role.CATALOG,
                CatalogApplication.class,
                "--freshet.port=0",
                "--freshet.store=" + database.url(),
                "--freshet.data-dir=" + data,
                "--freshet.ingest-url=http://127.0.0.1:" + ServiceRunner.port(ingest),
                "--logging.level.dev.freshet=debug",
                "--logging.level.org.springframework.http.codec=debug");
        URI url = URI.create("http://127.0.0.1:" + ServiceRunner.port(service));
        catalog = new ServiceClients(
                        new Settings(
                                null,
                                "",
                                "127.0.0.1",
                                0,
                                null,
                                null,
                                null,
                                Duration.ZERO,
                                Duration.ofSeconds(15),
                                url,
                                null,
                                List.of(),
                                null),
                        service.getBean(ReactorResourceFactory.class),
                        service.getBean(Peers.class))
                .connect(CatalogApi.class, Role.CATALOG);
        captureLog();
    }

    @AfterAll
    static void stop() {
        service.close();
        ingest.close();
        postgres.close();
    }

    @Test
    void aSecretIsInNoAnswerFailureLogOrStoredRow() {
        List<CatalogApi.Result> answers = List.of(
                run("CREATE SECRET key AS 'hunter2' /* hunter2 */"),
                run("CREATE SECRET IF NOT EXISTS key AS 'hunter2'"),
                run("CREATE SOURCE a FROM POSTGRES 'postgresql://app:hunter2@db/a' FOR ALL TABLES"),
                run("CREATE SOURCE b FROM POSTGRES 'postgresql://db/b?password=hunter2'"),
                run("CREATE SOURCE c FROM POSTGRES 'postgresql://db/c?pass%77ord=hunter2'"),
                run("SHOW CREATE ALL; DROP SOURCE b"));
        List<Problem> failures = List.of(
                failure("CREATE SECRET key AS 'hunter2'"),
                failure("CREATE SECRET key 'hunter2'"),
                failure("CREATE SECRET key AS hunter2"),
                failure("CREATE SECRET key AS \"hunter2\""),
                failure("CREATE SECRET key AS 'hunter2"),
                failure("CREATE SECRET key AS 'it's hunter2'"),
                failure("CREATE SOURCE x FROM 'postgresql://app:hunter2@db/x'"),
                failure("CREATE SOURCE x FROM POSTGRES 'postgresql://app:a/hunter2@db/x'"),
                failure("CREATE SOURCE x FROM POSTGRES 'postgresql://db/x' WITH (password = 'hunter2')"),
                failure("CREATE SOURCE x FROM POSTGRES 'postgresql://app:hunter2@db/x' FOR TABLES (gone)"));
        String stored = database.value("""
                SELECT xmlagg(query_to_xml(format('SELECT t::text FROM freshet.%I t', tablename), true, false, ''))
                FROM pg_tables WHERE schemaname = 'freshet'""");

        assertThat(answers.toString()).contains("a_password").doesNotContain("hunter2");
        assertThat(failures.toString()).doesNotContain("hunter2");
        assertThat(stored).contains("a_password").doesNotContain("hunter2");
        assertThat(logged).isNotEmpty().noneMatch(line -> line.contains("hunter2"));
        assertThat(upstream.requests).isNotEmpty().allSatisfy(request -> {
            assertThat(request.toString()).doesNotContain("hunter2");
            assertThat(service.getBean(SecretCipher.class)
                            .open(request.options().password()))
                    .isEqualTo("hunter2");
        });
    }

    @Test
    void theClockTicksAndRequestsWorkAgainAfterAnOutageOfTheStore() {
        postgres.stop();
        assertThat(failure("CREATE SCHEMA during").code()).isEqualTo(ErrorCode.STORE_UNAVAILABLE.wireName());
        await().atMost(PATIENCE)
                .until(() -> logged.stream().anyMatch(line -> line.startsWith("Cannot tick the clock")));
        postgres.restart();

        long time = run("CREATE SCHEMA during").time();

        Store store = service.getBean(Store.class);
        await().atMost(PATIENCE).until(() -> store.timeline().fresh().block().clock() > time);
    }

    @Test
    void servesItsResourcesAndDescribesThem() {
        HttpClient http = HttpClient.create().baseUrl("http://127.0.0.1:" + ServiceRunner.port(service));

        assertThat(http.get()
                        .uri("/v1/schemas/public")
                        .responseContent()
                        .aggregate()
                        .asString()
                        .block())
                .isEqualTo("{\"name\":\"public\"}");
    }

    private static CatalogApi.Result run(String sql) {
        return catalog.execute(new CatalogApi.Request(sql, false, PATIENCE, "ada"))
                .block();
    }

    private static Problem failure(String sql) {
        return Problem.of(catchThrowableOfType(FreshetException.class, () -> run(sql)));
    }

    private static void captureLog() {
        AppenderBase<ILoggingEvent> capture = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                logged.add(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
            }
        };
        capture.start();
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).addAppender(capture);
    }
}
