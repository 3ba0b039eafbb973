package dev.freshet.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;

/** Whether servers can run in containers. */
public final class Docker {
    private Docker() {}

    /** Testcontainers searches slowly and loudly, so it is asked only where there is a sign of Docker. */
    public static boolean answers() {
        String home = System.getProperty("user.home");
        boolean likely = System.getenv("DOCKER_HOST") != null
                || Stream.of(
                                "/var/run/docker.sock",
                                home + "/.docker/run/docker.sock",
                                home + "/.docker/desktop/docker.sock",
                                System.getenv("XDG_RUNTIME_DIR") + "/docker.sock")
                        .anyMatch(socket -> Files.isWritable(Path.of(socket)));
        return likely && DockerClientFactory.instance().isDockerAvailable();
    }
}
