package dev.freshet.testkit.mysql;

import java.util.List;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** MariaDB's official image, run by Testcontainers. */
final class MysqlContainer implements MysqlServer {
    private static final int PORT = 3306;

    private final String password = UUID.randomUUID().toString();
    private final GenericContainer<?> container = new GenericContainer<>("mariadb:10.11");

    MysqlContainer(List<String> options) {
        container
                .withEnv("MARIADB_ROOT_PASSWORD", password)
                .withExposedPorts(PORT)
                .withCommand(options.toArray(String[]::new))
                // The image first starts a server that has no port.
                .waitingFor(Wait.forLogMessage(".*port: " + PORT + ".*", 1))
                .start();
    }

    @Override
    public String host() {
        return container.getHost();
    }

    @Override
    public int port() {
        return container.getMappedPort(PORT);
    }

    @Override
    public String password() {
        return password;
    }

    @Override
    public void close() {
        container.stop();
    }
}
