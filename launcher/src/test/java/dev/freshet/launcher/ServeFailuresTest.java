package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeFailuresTest {
    @AutoClose
    private final Workspace workspace = new Workspace();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --host=0.0.0.0        | loopback
            --role=boss           | one of [all, gateway
            --freshet.retain=soon | freshet.retain
            --blobs=bucket/prefix | s3://bucket/prefix
            --memory-budget=2G    | such as 2GB
            """)
    void aBadSettingIsRefusedBeforeAnyFileIsMade(String option, String complaint) {
        assertFails(workspace.run(Map.of(), "serve", option), complaint);
        assertThat(workspace.folder().resolve("freshet-data")).doesNotExist();
    }

    @Test
    void settingsAlsoComeFromSpringsFiles() throws IOException {
        Files.writeString(workspace.folder().resolve("freshet-all.properties"), "freshet.port=70000");

        assertFails(workspace.run(Map.of(), "serve"), "not 70000");
    }

    @Test
    void aPortInUseIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            FreshetProcess gateway = workspace
                    .serve(taken.getLocalPort(), Map.of("FRESHET_ROLE", "gateway"))
                    .process();

            assertFails(gateway, "port " + taken.getLocalPort() + " is already in use");
        }
    }

    @Test
    void anUnreachableStoreIsNamedWithoutItsPassword() {
        String address = "127.0.0.1:" + Workspace.freePort();
        FreshetProcess server = workspace
                .serve(Workspace.freePort(), Map.of(), "--store", "postgresql://app:hunter2@" + address + "/state")
                .process();

        assertFails(server, address);
        assertThat(server.output()).doesNotContain("hunter2");
    }

    private static void assertFails(FreshetProcess process, String complaint) {
        assertThat(process.awaitExit()).isEqualTo(1);
        assertThat(process.output()).hasLineCount(1).contains(complaint);
    }
}
