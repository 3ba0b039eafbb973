package dev.freshet.testkit.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.freshet.embedded.Folders;
import dev.freshet.testkit.Programs;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An installed {@code mariadbd} or {@code mysqld}, on loopback and with its data in a temporary folder. */
final class InstalledMysql implements MysqlServer {
    /** The folder of the server to test on. */
    static final @Nullable String PROGRAMS = System.getenv("FRESHET_TEST_MYSQL_BIN");

    private final Path program;
    private final List<String> options;
    private final Path folder;
    private final int port;
    private final String password = UUID.randomUUID().toString();
    private @Nullable Process tether;

    InstalledMysql(Path program, List<String> options) throws IOException {
        this.program = program;
        this.options = options;
        this.folder = Folders.createTemporary("freshet-mysql-");
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.port = free.getLocalPort();
        }
        try {
            initialize();
            start();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    static Optional<Path> find() {
        String folders = PROGRAMS == null ? System.getenv("PATH") + File.pathSeparator + "/usr/sbin" : PROGRAMS;
        return Stream.of("mariadbd", "mysqld")
                .flatMap(name -> Stream.of(folders.split(File.pathSeparator)).map(bin -> Path.of(bin, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }

    @Override
    public String host() {
        return "127.0.0.1";
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String password() {
        return password;
    }

    synchronized void start() throws IOException {
        List<String> command = command(program);
        command.addAll(List.of(
                "--bind-address=" + host(),
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--loose-mysqlx=OFF",
                "--init-file=" + folder.resolve("init.sql")));
        command.addAll(options);
        Process started = launch(Programs.tethered(command));
        tether = started;
        await().atMost(Duration.ofMinutes(2)).until(() -> !started.isAlive() || answers());
        if (!started.isAlive()) {
            throw failed("did not start");
        }
    }

    /** Sends a running server a signal, and waits for its end. */
    synchronized void end(String signal) {
        if (tether != null) {
            try (OutputStream input = tether.getOutputStream()) {
                if (tether.isAlive()) {
                    input.write((signal + "\n").getBytes(UTF_8));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            tether.onExit().join();
            tether = null;
        }
    }

    @Override
    public void close() {
        end("KILL");
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void initialize() throws IOException {
        List<String> command;
        if (program.endsWith("mariadbd")) {
            command = command(program.resolveSibling("../bin/mariadb-install-db"));
            command.addAll(List.of("--skip-test-db", "--skip-name-resolve"));
        } else {
            command = command(program);
            command.add("--initialize-insecure");
            // MySQL refuses to change this one later.
            options.stream()
                    .filter(option -> option.contains("lower_case_table_names"))
                    .forEach(command::add);
        }
        if (launch(command).onExit().join().exitValue() != 0) {
            throw failed("could not make its data folder");
        }
        Files.writeString(folder.resolve("init.sql"), """
                SET sql_log_bin = 0;
                DROP USER IF EXISTS root@'127.0.0.1';
                CREATE USER root@'127.0.0.1' IDENTIFIED BY '%s';
                GRANT ALL ON *.* TO root@'127.0.0.1' WITH GRANT OPTION;
                """.formatted(password));
    }

    private List<String> command(Path executable) {
        return new ArrayList<>(List.of(
                executable.toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("data")));
    }

    private Process launch(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
                .start();
    }

    private boolean answers() {
        try (Connection connection = connect("")) {
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }

    private IllegalStateException failed(String how) throws IOException {
        return new IllegalStateException(program + " " + how + ":\n" + Files.readString(folder.resolve("log")));
    }
}
