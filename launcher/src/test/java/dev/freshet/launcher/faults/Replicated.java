package dev.freshet.launcher.faults;

import dev.freshet.launcher.faults.Fault.Target;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** One of each service, but two query replicas. The gateway reaches those that are up through a load balancer. */
final class Replicated implements AutoCloseable {
    private final Workspace workspace = new Workspace();
    private final TestDatabase store = TestPostgres.shared().newDatabase();
    private final List<Replica> replicas = new CopyOnWriteArrayList<>();
    private final AtomicInteger connections = new AtomicInteger();
    private final FaultyProxy balancer = new FaultyProxy(this::nextPort);
    private final Map<Target, Service> services = new EnumMap<>(Target.class);

    /** A query replica, which counts its kills and returns. It is up while the count is even. */
    record Replica(int port, Service service, AtomicInteger changes) {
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
        for (Target target : Target.SERVICES) {
            ports.put(target, target == Target.QUERY ? balancer.port() : Workspace.freePort());
            if (target != Target.GATEWAY) {
                variables.put("FRESHET_" + target + "_URL", "http://127.0.0.1:" + ports.get(target));
            }
        }
        for (int port : List.of(Workspace.freePort(), Workspace.freePort())) {
            replicas.add(new Replica(port, workspace.serve(port, variables, "--role", "query"), new AtomicInteger()));
        }
        ports.remove(Target.QUERY);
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
                balancer;
                workspace) {
            replicas.forEach(replica -> replica.service().process().kill());
            services.values().forEach(service -> service.process().kill());
        }
    }

    private int nextPort() {
        List<Replica> up = replicas.stream().filter(Replica::isUp).toList();
        return up.get(connections.getAndIncrement() % up.size()).port();
    }
}
