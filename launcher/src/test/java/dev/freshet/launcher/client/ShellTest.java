package dev.freshet.launcher.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.console.Terminal;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.SharedServer;
import dev.freshet.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keys go through the real line editor to a real server. */
class ShellTest {
    private static final String UP = "\020";

    private static TestDatabase upstream;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private Path history;

    @BeforeAll
    static void followUpstream() {
        upstream = SharedServer.follow("typed", """
                CREATE TABLE lamp (id int PRIMARY KEY, colour text);
                INSERT INTO lamp VALUES (1, 'amber')""");
    }

    @BeforeEach
    void placeHistory(@TempDir Path folder) {
        history = folder.resolve("state/history");
    }

    @Test
    void joinsLinesAndGoesOnAfterAnError() throws IOException {
        type("SELECT nmae FROM typed.lamp;\rSELECT 'a;\rb  !! \\x' AS text\r;\rSELECT 1,\r\\q\rSELECT 'too late';\r");

        assertThat(err.toString()).contains("nmae").containsOnlyOnce("ERROR");
        assertThat(out.toString()).contains(" a;\\nb  !! \\x\n").doesNotContain("too late");
    }

    @Test
    void tabCompletesNamesAsTheyAreAfterTheLastStatement() throws IOException {
        type("TABLE typed.la\t;\rCREATE ALIAS typed.\"Light bulb\" FOR typed.lamp;\r"
                + "sel\t* FROM typed.lig\tWHERE colo\t= 'amber';\r\\d typed.\"Light bulb\"\r");

        assertThat(err.toString()).isEmpty();
        assertThat(out.toString().lines().filter(line -> line.endsWith("| amber")))
                .hasSize(2);
        assertThat(out.toString()).contains(" colour | text");
    }

    @Test
    void theNextShellRecallsAllButSecrets() throws IOException {
        type("SELECT 6 *\r7;\rCREATE OR REPLACE SECRET typed AS 'hunter2';\r" + UP + "\r"
                + "CREATE SECRT typed AS 'hunter2';\rDROP SECRET typed;\r");

        assertThat(out.toString().lines().filter("OK"::equals)).hasSize(3);
        assertThat(history).content().hasLineCount(2).doesNotContain("hunter2");
        assertThat(Files.getPosixFilePermissions(history)).isEqualTo(PosixFilePermissions.fromString("rw-------"));

        type(UP + UP + "\r");
        assertThat(out.toString().lines().filter(line -> line.endsWith(" 42"))).hasSize(2);
    }

    @Test
    void aHistoryThatCannotBeWrittenCostsOneNotice() throws IOException {
        Files.createFile(history.getParent());

        type("SELECT 1;\rSELECT 6 * 7;\r");

        assertThat(err.toString()).hasLineCount(1).startsWith("NOTICE: the history cannot be saved");
        assertThat(out.toString()).contains(" 42");
    }

    @Test
    void aReadThatWaitsShowsWhatLoadsUntilCtrlC() throws IOException {
        Api api = SharedServer.api();
        api.caughtUp("typed.lamp");
        upstream.execute("CREATE TABLE typed.late (id int PRIMARY KEY)");
        api.pause("typed");
        api.sql("ALTER SOURCE typed ADD TABLE typed.late AS typed.late");
        try (DumbTerminal device = keyboard("TABLE typed.late;\rSELECT 6 * 7;\r")) {
            CompletableFuture<Void> shell = CompletableFuture.runAsync(() -> run(device));
            await().atMost(FreshetProcess.PATIENCE)
                    .until(() -> out.toString().matches("(?s).*typed.late +\\| loading.*"));

            device.raise(Signal.INT);
            shell.join();
        } finally {
            api.sql("ALTER SOURCE typed RESUME");
        }

        assertThat(err.toString()).isEqualTo("Cancelled.\n");
        assertThat(out.toString()).containsPattern("\033\\[J \\?column\\?").contains(" 42");
    }

    private void type(String keys) throws IOException {
        try (DumbTerminal device = keyboard(keys)) {
            run(device);
        }
    }

    private void run(DumbTerminal device) {
        Terminal terminal =
                new Terminal(InputStream.nullInputStream(), new PrintWriter(out), new PrintWriter(err), true);
        Client client = new Client(SharedServer.api().url());
        new Shell(new Session(client, Map.of("timeoutSeconds", 120), false, null, terminal), device, history).run();
    }

    private static DumbTerminal keyboard(String keys) throws IOException {
        InputStream typed = new ByteArrayInputStream(keys.getBytes(StandardCharsets.UTF_8));
        DumbTerminal device =
                new DumbTerminal("test", "xterm", typed, OutputStream.nullOutputStream(), StandardCharsets.UTF_8);
        device.setSize(Size.of(120, 40));
        return device;
    }
}
