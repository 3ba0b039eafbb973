package dev.freshet.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.service.api.ServiceClients;
import dev.freshet.service.api.TransformApi;
import dev.freshet.service.run.ServiceRunner;
import dev.freshet.service.security.Peers;
import dev.freshet.service.settings.Role;
import dev.freshet.service.settings.Settings;
import dev.freshet.testkit.PluginJars;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.core.publisher.Mono;

/** The transform service as it runs apart, called over HTTP. */
class TransformApplicationTest {
    @Test
    void checksCallsAndListsPlugins(@TempDir Path folder) throws IOException {
        try (TestDatabase store = TestPostgres.shared().newDatabase();
                ConfigurableApplicationContext service = ServiceRunner.start(
                        Role.TRANSFORM,
                        TransformApplication.class,
                        "--freshet.port=0",
                        "--freshet.store=" + store.url(),
                        "--freshet.data-dir=" + folder,
                        "--freshet.plugins=" + folder)) {
            Settings caller = new Binder(new MapConfigurationPropertySource(
                            Map.of("freshet.transform-url", "http://127.0.0.1:" + ServiceRunner.port(service))))
                    .bindOrCreate("freshet", Settings.class);
            TransformApi api = new ServiceClients(
                            caller, service.getBean(ReactorResourceFactory.class), service.getBean(Peers.class))
                    .connect(TransformApi.class, Role.TRANSFORM);
            List<Field> columns = List.of(new Field("x", Type.arrayOf(Type.numeric(5, 2))));
            Mono<Void> check = Mono.defer(
                    () -> api.check(new TransformApi.CheckRequest(new PluginCall("p", Map.of(), columns), columns)));

            assertThatThrownBy(check::block)
                    .isInstanceOfSatisfying(
                            FreshetException.class,
                            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.UNKNOWN_NAME));
            Files.write(folder.resolve("p.jar"), PluginJars.of("p", ""));
            check.block();
            assertThat(api.plugins().block())
                    .extracting(TransformApi.PluginStatus::name)
                    .containsExactly("json_explode", "split", "p");
        }
    }
}
