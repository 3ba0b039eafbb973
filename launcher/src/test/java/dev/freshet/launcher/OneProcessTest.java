package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OneProcessTest {
    @AutoClose
    private final Workspace workspace = new Workspace();

    @Test
    void aViewSurvivesAKillAndTheServerStopsCleanly() {
        Workspace.Service server = workspace.serve();
        MusicShop shop = new MusicShop(server.api());
        shop.assertSame();
        long timeBefore = server.api().sql("SELECT * FROM revenue").get("time").asLong();

        shop.whileChanging(server.process()::kill);
        shop.change();
        server.process().start();
        server.awaitReady();

        assertThat(server.api().sql("SELECT * FROM revenue").get("time").asLong())
                .isGreaterThanOrEqualTo(timeBefore);
        shop.assertSame();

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
}
