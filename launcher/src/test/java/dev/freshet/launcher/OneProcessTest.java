package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OneProcessTest {
    private static final String ORDERED = "SELECT * FROM revenue ORDER BY 1";

    @AutoClose
    private final Workspace workspace = new Workspace();

    @Test
    void viewsSurviveAKillAndWhatUpstreamDidMeanwhileAndTheServerStopsCleanly() {
        Workspace.Service server = workspace.serve();
        MusicShop shop = new MusicShop(server.api());
        shop.assertSame();
        Migrations migrations = new Migrations(server.api(), "migrated");
        long timeBefore = server.api().sql("SELECT * FROM revenue").get("time").asLong();

        List<List<String>> past = server.api().rows(ORDERED, Map.of("asOf", timeBefore));
        server.api()
                .sql(
                        "COMPACT revenue TO %1$d; CREATE HOLD audit ON revenue AT %1$d; ALTER MATERIALIZED VIEW revenue SET (retain = '0')"
                                .formatted(timeBefore));

        shop.whileChanging(server.process()::kill);
        shop.change();
        migrations.runAll();
        server.process().start();
        server.awaitReady();

        assertThat(server.api().sql("SELECT * FROM revenue").get("time").asLong())
                .isGreaterThanOrEqualTo(timeBefore);
        shop.assertSame();
        migrations.assertAllFollowed();
        assertThat(server.api().rows(ORDERED, Map.of("asOf", timeBefore))).isEqualTo(past);
        assertThat(server.api().post(ORDERED, Map.of("asOf", timeBefore - 1)).body())
                .contains("since is " + timeBefore);
        server.api().sql("DROP SOURCE migrated CASCADE");

        FreshetProcess second = workspace.serve(Workspace.freePort(), Map.of()).process();
        assertThat(second.awaitExit()).isEqualTo(1);
        assertThat(second.output()).hasLineCount(1).contains("Another server is already using");

        shop.change();
        shop.assertSame();
        shop.dropAndAssertNothingIsLeftUpstream();

        List<ProcessHandle> children = server.process().descendants();
        server.process().stop();
        assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        assertThat(server.process().output()).doesNotContain("ERROR", "\tat ");
    }

    @Test
    void theServerEndsWhenItsEmbeddedStoreDoes() throws IOException {
        FreshetProcess server = workspace.serve().process();
        Path pidFile = workspace.folder().resolve("freshet-data/store/data/postmaster.pid");

        ProcessHandle.of(Long.parseLong(Files.readAllLines(pidFile).get(0)))
                .orElseThrow()
                .destroyForcibly();

        assertThat(server.awaitExit()).isEqualTo(1);
        assertThat(server.output().lines()).last(STRING).contains("The embedded PostgreSQL has stopped");
    }
}
