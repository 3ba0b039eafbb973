package dev.freshet.launcher.faults;

import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.FaultyProxy;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** One replica of a service. Its link leads to the store, or for a gateway to its query service. */
record ServiceNode(String name, Service service, FaultyProxy link) implements Node {
    @Override
    public void kill() {
        service.process().kill();
    }

    @Override
    public void stop() {
        service.process().stop();
    }

    /** Does not wait, so later faults also meet a process that is starting. */
    @Override
    public void start() {
        service.process().start();
    }

    @Override
    public List<Suspension> pause() {
        return List.of(new Suspension(Stream.of(service.process().handle())));
    }

    @Override
    public List<FaultyProxy> links() {
        return List.of(link);
    }

    boolean isListening() {
        try {
            return service.api().get("/actuator/health/liveness").status() == 200;
        } catch (UncheckedIOException starting) {
            return false;
        }
    }

    /** Does a supervisor's job. The one good reason for a service to end is that it found no store as it started. */
    void reviveIfRefused() {
        if (!service.process().handle().isAlive()) {
            String lastWords = service.process().output().lines().reduce("", (before, line) -> line);
            if (!lastWords.startsWith("freshet: cannot use the store")) {
                throw new IllegalStateException(name + " ended by itself: " + lastWords);
            }
            start();
        }
    }
}
