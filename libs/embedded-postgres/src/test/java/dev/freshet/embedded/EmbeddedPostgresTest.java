package dev.freshet.embedded;

import static dev.freshet.embedded.Servers.QUICK;
import static dev.freshet.embedded.Servers.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class EmbeddedPostgresTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static Path home;
    /** Holds a cluster, which is slow to make, and no running server between tests. */
    private static Path folder;

    @BeforeAll
    static void makeCluster() throws IOException {
        home = Folders.createTemporary("freshet-test-").toRealPath();
        folder = home.resolve("the \"server's\" $folder");
        EmbeddedPostgres.start(folder, QUICK).close();
    }

    @AfterAll
    static void deleteFolders() throws IOException {
        Folders.delete(home);
    }

    @Test
    void isDurableAndPrivateByDefault() throws Exception {
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(folder, Map.of())) {
            assertThat(ask(postgres, "SHOW fsync")).isEqualTo("on");
            assertThat(ask(postgres, "SHOW listen_addresses")).isEqualTo("127.0.0.1");
            assertThat(ask(postgres, "SHOW unix_socket_directories")).isEmpty();
            assertThat(ask(postgres, "SELECT string_agg(DISTINCT auth_method, ',') FROM pg_hba_file_rules"))
                    .isEqualTo("scram-sha-256");
            assertThatThrownBy(() -> Servers.connect(postgres.port(), "wrong")).hasMessageContaining("password");
            assertThat(Files.getPosixFilePermissions(folder.resolve("password")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void closingEndsEveryProcessDespiteOpenSessionsAndKeepsTheData() throws Exception {
        EmbeddedPostgres first = EmbeddedPostgres.start(folder, QUICK);
        CompletableFuture<String> exit = first.unexpectedExit().toCompletableFuture();
        ask(first, "CREATE TABLE kept AS SELECT 7");
        try (Connection session = Servers.connect(first.port(), first.password())) {
            List<ProcessHandle> processes =
                    ProcessHandle.current().descendants().toList();

            first.close();

            assertThat(processes).isNotEmpty().noneMatch(ProcessHandle::isAlive);
            assertThat(session.isValid(0)).isFalse();
        }
        try (EmbeddedPostgres second = EmbeddedPostgres.start(folder, QUICK)) {
            assertThat(ask(second, "TABLE kept")).isEqualTo("7");
        }
        assertThat(exit).isNotDone();
    }

    @Test
    void aSecondServerOnTheFolderIsRefused() throws Exception {
        try (EmbeddedPostgres first = EmbeddedPostgres.start(folder, QUICK)) {
            assertThatThrownBy(() -> EmbeddedPostgres.start(folder, QUICK))
                    .hasMessageStartingWith("Another server is already using " + folder);
            assertThat(ask(first, "SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void aKilledJvmFreesTheFolderAndTakesItsServerAlong() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process jvm = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Servers.class.getName(), folder.toString())
                .start();
        ProcessHandle postmaster;
        try {
            assertThat(jvm.inputReader(StandardCharsets.UTF_8).readLine()).containsOnlyDigits();
            postmaster = Servers.postmaster(folder);
            assertThatThrownBy(() -> EmbeddedPostgres.start(folder, QUICK)).hasMessageContaining("already using");
        } finally {
            jvm.toHandle().destroyForcibly();
        }

        await().atMost(PATIENCE).until(() -> !Servers.isRunning(postmaster));
        EmbeddedPostgres.start(folder, QUICK).close();
    }

    @Test
    void aServerLeftRunningIsStoppedFirst() throws Exception {
        int userId = Account.currentUserId();
        Binaries binaries = Binaries.install(userId, folder);
        Cluster cluster = new Cluster(folder, binaries, Account.choose(userId, Account.FOR_ROOT, binaries, folder));
        String port = Integer.toString(EmbeddedPostgres.freePort());
        Postmaster unowned = Postmaster.start(
                cluster, Map.of("port", port, "listen_addresses", "127.0.0.1", "unix_socket_directories", ""));
        ProcessHandle leftover = Servers.postmaster(folder);

        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(folder, QUICK)) {
            assertThat(Servers.isRunning(leftover)).isFalse();
            assertThat(ask(postgres, "SELECT 1")).isEqualTo("1");
        } finally {
            unowned.stop();
        }
    }

    @Test
    void aPidFileThatNamesAnotherServerIsNotBelieved() throws Exception {
        Path other = home.resolve("other");
        try (EmbeddedPostgres bystander = EmbeddedPostgres.start(other, QUICK)) {
            Files.copy(other.resolve("data/postmaster.pid"), folder.resolve("data/postmaster.pid"));

            EmbeddedPostgres.start(folder, QUICK).close();

            assertThat(ask(bystander, "SELECT 1")).isEqualTo("1");
        }
    }

    @Test
    void anInterruptedInitdbIsRedone() throws Exception {
        Path interrupted = home.resolve("interrupted");
        Path unfinished = interrupted.resolve("unfinished-1");
        Folders.create(unfinished.resolve("data/base"), "rwx--x--x");
        Files.createFile(interrupted.resolve("password"));

        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(interrupted, QUICK)) {
            assertThat(ask(postgres, "SELECT 1")).isEqualTo("1");
            assertThat(unfinished).doesNotExist();
        }
    }

    @Test
    void aFailureToStartQuotesTheLog() {
        assertThatThrownBy(() -> EmbeddedPostgres.start(folder, Map.of("wal_level", "most")))
                .isInstanceOf(EmbeddedPostgresException.class)
                .hasMessageContaining("invalid value for parameter \"wal_level\"")
                .hasMessageNotContaining("\n");
    }

    @Test
    void anUnexpectedEndIsReported() throws Exception {
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(folder, QUICK)) {
            Servers.postmaster(folder).destroy();

            assertThat(postgres.unexpectedExit())
                    .succeedsWithin(PATIENCE)
                    .asString()
                    .contains("has stopped");
        }
    }

    @Test
    void aFileInPlaceOfTheFolderIsNamed() throws IOException {
        Path file = Files.createFile(home.resolve("file"));

        assertThatThrownBy(() -> EmbeddedPostgres.start(file.resolve("store"), QUICK))
                .hasMessageEndingWith(file + " is not a folder.");
    }

    @Test
    void aCacheThatOthersCanWriteToIsNotUsed() throws Exception {
        int userId = Account.currentUserId();
        Path parent = home.resolve("caches");
        assertThat(Binaries.prepareCache(parent.resolve("cache"), userId)).isTrue();

        Folders.setMode(parent, "rwxrwxrwx");

        assertThat(Binaries.prepareCache(parent.resolve("cache"), userId)).isFalse();
    }
}
