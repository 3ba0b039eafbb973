package dev.freshet.transform.plugin.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.type.Field;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.PluginCall;
import dev.freshet.service.api.TransformApi.PluginStatus;
import dev.freshet.testkit.PluginJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;

class PluginFolderTest {
    private static final List<Field> RETURNS = List.of(new Field("x", Type.TEXT));
    // The inner class is loaded only when a row comes.
    private static final byte[] ONE =
            PluginJars.of("p", "output.set(\"x\", new Object() { String x = \"one\"; }.x).emit();");
    private static final byte[] TWO = PluginJars.of("p", "output.set(\"x\", \"two\").emit();");

    @TempDir
    Path folder;

    private Plugins plugins;

    @BeforeEach
    void open() {
        plugins = new Plugins(folder);
    }

    @AfterEach
    void close() {
        plugins.close();
    }

    @Test
    void aJarIsFoundUnasked() throws IOException {
        Files.write(folder.resolve("p.jar"), TWO);

        assertThat(Flux.interval(Duration.ofMillis(20))
                        .any(tick -> plugins.find("p").isPresent())
                        .block(Duration.ofSeconds(60)))
                .isTrue();
    }

    @Test
    void aJarThatIsOverwrittenServesUntilItsSuccessorIsWhole() throws IOException {
        put("p.jar", ONE);
        LoadedPlugin first = plugins.find("p").orElseThrow();

        assertThat(put("p.jar", Arrays.copyOf(TWO, TWO.length - 30)).problem())
                .contains("cannot be read as a jar", "previous version");
        assertThat(plugins.find("p")).containsSame(first);
        assertThat(put("p.jar", TWO).problem()).isNull();
        assertThat(says(plugins.find("p").orElseThrow())).isEqualTo("two");
        assertThat(says(first)).isEqualTo("one");

        Files.delete(folder.resolve("p.jar"));
        plugins.refresh();
        assertThat(plugins.find("p")).isEmpty();
    }

    @Test
    void ofTwoWithOneNameTheFirstIsUsed() throws IOException {
        put("a.jar", ONE);

        assertThat(put("b.jar", TWO).problem()).isEqualTo("not in use: the name is taken by a.jar");
        assertThat(says(plugins.find("p").orElseThrow())).isEqualTo("one");
        assertThat(put("c.jar", PluginJars.of("split", "")).problem()).contains("built-in");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            p     | static int n = Integer.parseInt("no");        | NumberFormatException
            p     | Tested(int n) {}                              | constructor
            p     | Object o = reactor.core.publisher.Mono.empty(); | ClassNotFoundException: reactor
            My-P  | ''                                            | is named "My-P"
            """)
    void aJarThatCannotLoadShowsWhy(String name, String members, String problem) throws IOException {
        PluginStatus status = put("p.jar", PluginJars.of(name, "", members));

        assertThat(status.name()).isNull();
        assertThat(status.problem()).contains(problem);
    }

    @Test
    void aPluginSeesItsResourcesAndTheJdkButNotFreshet() throws IOException {
        put("p.jar", PluginJars.of("p", """
                ClassLoader loader = Thread.currentThread().getContextClassLoader();
                String seen = new String(loader.getResourceAsStream("META-INF/services/dev.freshet.plugin.Plugin").readAllBytes());
                for (String name : new String[] {"java.sql.Date", "dev.freshet.columns.type.Type", "org.slf4j.Logger"}) {
                    try { seen += " " + loader.loadClass(name).getName(); } catch (ClassNotFoundException hidden) {}
                }
                output.set("x", seen).emit();"""));

        assertThat(says(plugins.find("p").orElseThrow())).isEqualTo("Tested java.sql.Date");
    }

    @Test
    void aFolderThatIsMissingIsShown() {
        try (Plugins none = new Plugins(folder.resolve("absent"))) {
            assertThat(none.refresh().get(0).problem()).contains("folder cannot be read", "absent");
            assertThat(none.find("split")).isPresent();
        }
    }

    @Test
    void codeThatHangsIsLeftBehind() {
        Semaphore hang = new Semaphore(0);
        Watchdog watchdog = new Watchdog(getClass().getClassLoader(), Duration.ofMillis(10));

        assertThatThrownBy(() -> watchdog.call(() -> {
                    hang.acquireUninterruptibly();
                    return 0;
                }))
                .hasCauseInstanceOf(TimeoutException.class);
        hang.release();
    }

    private PluginStatus put(String file, byte[] jar) throws IOException {
        Files.write(folder.resolve(file), jar);
        return plugins.refresh().stream()
                .filter(status -> file.equals(status.jar()))
                .findAny()
                .orElseThrow();
    }

    private static String says(LoadedPlugin plugin) {
        Trial trial = Trial.of(
                plugin.prepare(new PluginCall("p", Map.of(), List.of()), RETURNS), Trial.row(List.of()), RETURNS);
        assertThat(trial.error()).isNull();
        return trial.rows().get(0).get(0);
    }
}
