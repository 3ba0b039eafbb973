package dev.freshet.embedded;

import static dev.freshet.embedded.Servers.QUICK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** One cluster goes through every way of leaving root that this system allows, as it might on other machines. */
@EnabledIfSystemProperty(named = "user.name", matches = "root")
class RootTest {
    static final List<Account> PLAIN = Account.FOR_ROOT.subList(0, 4);
    static final List<Account> PASSING = Account.FOR_ROOT.subList(4, Account.FOR_ROOT.size());

    private static Path home;
    private static Path folder;

    @BeforeAll
    static void makeFolders() throws IOException {
        home = Folders.createTemporary("freshet-test-").toRealPath();
        folder = home.resolve("server");
        Folders.create(folder, "rwx--x--x");
    }

    @AfterAll
    static void deleteFolders() throws IOException {
        Folders.delete(home);
    }

    @ParameterizedTest
    @FieldSource("PLAIN")
    void startsBelowOpenFolders(Account account) throws Exception {
        Folders.setMode(home, "rwx--x--x");

        assertRunsAs(account);
    }

    @ParameterizedTest
    @FieldSource("PASSING")
    void startsBelowAFolderThatOnlyRootMayEnterAndLeavesItSo(Account account) throws Exception {
        Folders.setMode(home, "rwx------");

        assertRunsAs(account);

        assertThat(Files.getPosixFilePermissions(home)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void saysWhatToDoWhenNothingCanPassAClosedFolder() throws IOException {
        Folders.setMode(home, "rwx------");

        assertThatThrownBy(() -> EmbeddedPostgres.start(folder, QUICK, PLAIN))
                .hasMessageContaining(folder.toString())
                .hasMessageContaining("choose a folder whose parents every user may enter");
    }

    private static void assertRunsAs(Account account) throws Exception {
        assumeTrue(account.canReach(Binaries.install(0, folder), folder), "this system does not allow it");
        ProcessHandle postmaster;
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start(folder, QUICK, List.of(account))) {
            postmaster = Servers.postmaster(folder);
            assertThat(Servers.ask(postgres, "SELECT 1")).isEqualTo("1");
        }
        assertThat(postmaster.isAlive()).isFalse();
    }
}
