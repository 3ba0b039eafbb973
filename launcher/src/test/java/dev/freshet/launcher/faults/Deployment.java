package dev.freshet.launcher.faults;

import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.faults.Fault.Target;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A store, an upstream, and two lanes of the five services. A service calls those of its own lane. */
final class Deployment implements AutoCloseable {
    static final Duration LEASE = Duration.ofSeconds(4);
    static final List<Integer> LANES = List.of(0, 1);

    static final String LEASE_HOLDERS = """
            SELECT application_name FROM freshet.lease
            JOIN pg_locks ON locktype = 'advisory' AND (classid::bigint << 32 | objid::bigint) = holder
            JOIN pg_stat_activity USING (pid)""";

    private final Workspace workspace = new Workspace();
    private final PostgresNode store = new PostgresNode("store");
    private final PostgresNode upstream = new PostgresNode("upstream");
    private final String upstreamUrl =
            upstream.newLink().url(upstream.database().url());
    private final Map<Target, List<ServiceNode>> services = new EnumMap<>(Target.class);

    void start() {
        LANES.forEach(this::startLane);
        awaitReady();
    }

    TestDatabase store() {
        return store.database();
    }

    TestDatabase upstream() {
        return upstream.database();
    }

    /** The upstream's address for a source, which faults can break. */
    String upstreamUrl() {
        return upstreamUrl;
    }

    Api gateway(int lane) {
        return services.get(Target.GATEWAY).get(lane).service().api();
    }

    /** The lanes whose gateway and query service are neither broken nor starting. */
    List<Integer> readableLanes(List<Node> broken) {
        return LANES.stream()
                .filter(lane -> Stream.of(Target.GATEWAY, Target.QUERY)
                        .map(target -> services.get(target).get(lane))
                        .allMatch(node -> !broken.contains(node) && node.isListening()))
                .toList();
    }

    boolean isStarting(Target service) {
        return !services.get(service).stream().allMatch(ServiceNode::isListening);
    }

    /** A target's processes. One that holds a lease comes first, since a standby has little to lose. */
    List<Node> nodes(Target target, Random random) {
        if (target.replicas() == 1) {
            return List.of(target == Target.STORE ? store : upstream);
        }
        List<List<String>> holders = store().rows(LEASE_HOLDERS);
        List<Node> replicas = new ArrayList<>(services.get(target));
        Collections.shuffle(replicas, random);
        replicas.sort(Comparator.comparing(node -> !holders.contains(List.of(node.name()))));
        return replicas;
    }

    void supervise() {
        allServices().forEach(ServiceNode::reviveIfRefused);
    }

    void awaitReady() {
        await().atMost(FreshetProcess.PATIENCE).pollInSameThread().until(() -> {
            supervise();
            return allServices().allMatch(node -> node.service().api().isReady());
        });
    }

    @Override
    public void close() {
        try (store;
                upstream;
                workspace) {
            allServices().forEach(node -> {
                node.kill();
                node.link().close();
            });
        }
    }

    private Stream<ServiceNode> allServices() {
        return services.values().stream().flatMap(List::stream);
    }

    private void startLane(int lane) {
        Map<Target, Integer> ports = new EnumMap<>(Target.class);
        Target.SERVICES.forEach(target -> ports.put(target, Workspace.freePort()));
        FaultyProxy toQuery = new FaultyProxy(ports.get(Target.QUERY));
        ports.forEach((target, port) -> {
            String name = target.label() + "-" + lane;
            FaultyProxy link = target == Target.GATEWAY ? toQuery : store.newLink();
            Map<String, String> variables = new HashMap<>(Map.of(
                    "FRESHET_SECRET_KEY",
                    "a key that the services share",
                    "FRESHET_LEASE",
                    LEASE.toString(),
                    // Short, so that history is folded among the faults.
                    "FRESHET_RETAIN",
                    "20s",
                    "FRESHET_INGEST_URL",
                    "http://127.0.0.1:" + ports.get(Target.INGEST),
                    "FRESHET_TRANSFORM_URL",
                    "http://127.0.0.1:" + ports.get(Target.TRANSFORM),
                    "FRESHET_CATALOG_URL",
                    "http://127.0.0.1:" + ports.get(Target.CATALOG),
                    "FRESHET_QUERY_URL",
                    "http://127.0.0.1:" + toQuery.port()));
            if (target != Target.GATEWAY) {
                variables.put("FRESHET_STORE", link.url(store().url()) + "?application_name=" + name);
            }
            services.computeIfAbsent(target, absent -> new ArrayList<>())
                    .add(new ServiceNode(name, workspace.serve(port, variables, "--role", target.label()), link));
        });
    }
}
