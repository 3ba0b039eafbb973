package dev.freshet.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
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
