package dev.freshet.launcher.harness;

import dev.freshet.embedded.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** A temporary folder and the processes started in it, all of which are gone once it is closed. */
public final class Workspace implements AutoCloseable {
    /**
     * Below the ports that the system hands out, so that none is taken while its server starts or restarts. Test JVMs
     * that run side by side start far apart.
     */
    private static final AtomicInteger nextPort = new AtomicInteger(20_000
            + Integer.getInteger("fork", 0) % 2 * 6_000
            + ThreadLocalRandom.current().nextInt(5_000));

    private final Path folder;
    private final List<FreshetProcess> processes = new ArrayList<>();

    public Workspace() {
        try {
            folder = Folders.createTemporary("freshet-test-").toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A process that serves HTTP, and a client of it. */
    public record Service(FreshetProcess process, Api api) {
        public Service awaitReady() {
            process.awaitWhileAlive(output -> api.isReady());
            return this;
        }
    }

    public static int freePort() {
        while (true) {
            int port = nextPort.getAndIncrement();
            if (isFree(port)) {
                return port;
            }
        }
    }

    public Path folder() {
        return folder;
    }

    public FreshetProcess run(Map<String, String> variables, String... arguments) {
        FreshetProcess process = new FreshetProcess(folder, variables, arguments);
        processes.add(process);
        return process;
    }

    /** Starts {@code freshet serve}, without waiting for it. */
    public Service serve(int port, Map<String, String> variables, String... options) {
        List<String> arguments = new ArrayList<>(List.of("serve", "--port", Integer.toString(port)));
        arguments.addAll(List.of(options));
        return new Service(run(variables, arguments.toArray(String[]::new)), new Api(port));
    }

    /** Starts every service in one process, on an embedded store, and waits until it is ready. */
    public Service serve() {
        return serve(freePort(), Map.of()).awaitReady();
    }

    @Override
    public void close() {
        processes.parallelStream().forEach(FreshetProcess::close);
        try {
            Folders.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
