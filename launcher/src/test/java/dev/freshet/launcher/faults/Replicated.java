package dev.freshet.launcher.faults;

import dev.freshet.launcher.faults.Fault.Target;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** One of each service, but two query replicas. The gateway has both addresses, and is not told when one dies. */
final class Replicated implements AutoCloseable {
    private final Workspace workspace = new Workspace();
    private final TestDatabase store = TestPostgres.shared().newDatabase();
    private final List<Replica> replicas = new ArrayList<>();
    private final Map<Target, Service> services = new EnumMap<>(Target.class);

    /** A query replica, which counts its kills and returns. It is up while the count is even. */
    record Replica(Service service, AtomicInteger changes) {
        boolean isUp() {
            return changes.get() % 2 == 0;
        }

        /** Kills it and starts it again, without waiting for that. */
        void kill() {
            changes.incrementAndGet();
            service.process().kill();
            service.process().start();
        }

        void readmit() {
            service.awaitReady();
            changes.incrementAndGet();
        }
    }

    void start() {
        Map<Target, Integer> ports = new EnumMap<>(Target.class);
        Map<String, String> variables = new HashMap<>(
                Map.of("FRESHET_STORE", store.url(), "FRESHET_SECRET_KEY", "a key that the services share"));
        List<Integer> queryPorts = List.of(Workspace.freePort(), Workspace.freePort());
        variables.put(
                "FRESHET_QUERY_URL", queryPorts.stream().map(Replicated::url).collect(Collectors.joining(",")));
        ports.put(Target.GATEWAY, Workspace.freePort());
        for (Target target : List.of(Target.CATALOG, Target.INGEST, Target.TRANSFORM)) {
            int port = Workspace.freePort();
            ports.put(target, port);
            variables.put("FRESHET_" + target + "_URL", url(port));
        }
        for (int port : queryPorts) {
            replicas.add(new Replica(workspace.serve(port, variables, "--role", "query"), new AtomicInteger()));
        }
        ports.forEach(
                (target, port) -> services.put(target, workspace.serve(port, variables, "--role", target.label())));
        replicas.forEach(replica -> replica.service().awaitReady());
        services.values().forEach(Service::awaitReady);
    }

    Api gateway() {
        return services.get(Target.GATEWAY).api();
    }

    Service catalog() {
        return services.get(Target.CATALOG);
    }

    List<Replica> replicas() {
        return replicas;
    }

    /** When the catalog last changed, which includes the staging of a swap. */
    String catalogTime() {
        return store.value("SELECT catalog_time FROM freshet.clock");
    }

    @Override
    public void close() {
        try (store;
                workspace) {
            replicas.forEach(replica -> replica.service().process().kill());
            services.values().forEach(service -> service.process().kill());
        }
    }

    private static String url(int port) {
        return "http://127.0.0.1:" + port;
    }
}
