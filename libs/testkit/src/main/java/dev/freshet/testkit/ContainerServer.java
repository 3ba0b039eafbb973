package dev.freshet.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** PostgreSQL's official image, run by Testcontainers. */
final class ContainerServer implements Server {
    private final PostgreSQLContainer container;

    ContainerServer(Map<String, String> settings) {
        List<String> command = new ArrayList<>(List.of("postgres"));
        settings.forEach((name, value) -> command.addAll(List.of("-c", name + "=" + value)));
        container = new PostgreSQLContainer("postgres:18")
                .withUsername("postgres")
                .withDatabaseName("postgres")
                .withPassword(UUID.randomUUID().toString())
                .withEnv(
                        "POSTGRES_INITDB_ARGS",
                        "--auth-host=scram-sha-256 --encoding=UTF8 --locale=C --locale-provider=builtin"
                                + " --builtin-locale=C.UTF-8 --no-sync")
                .withCommand(command.toArray(String[]::new));
        container.start();
    }

    /** Testcontainers searches slowly and loudly, so it is asked only where there is a sign of Docker. */
    static boolean dockerAnswers() {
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

    @Override
    public String host() {
        return container.getHost();
    }

    @Override
    public int port() {
        return container.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT);
    }

    @Override
    public String password() {
        return container.getPassword();
    }

    @Override
    public void close() {
        container.stop();
    }
}
