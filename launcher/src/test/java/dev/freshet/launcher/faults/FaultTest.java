package dev.freshet.launcher.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.faults.Fault.Kind;
import dev.freshet.launcher.faults.Fault.Target;
import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.testkit.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Breaks a deployment again and again while transfers run upstream and readers audit them. The properties {@code seed}
 * and {@code faults} choose the schedule; where in its work a fault meets a process is left to chance.
 */
class FaultTest {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int FAULTS = Integer.getInteger("faults", 15);

    private static final Duration OUTAGE = Duration.ofMillis(300);
    private static final Duration PAST_THE_LEASE = Deployment.LEASE.plusMillis(500);

    @AutoClose
    private final Deployment deployment = new Deployment();

    @AutoClose("shutdownNow")
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(5);

    private final Random random = new Random(SEED);
    private final Bank bank = new Bank(deployment.upstream());
    private final Audit audit = new Audit(bank::acknowledgedMoves);
    private final List<Loop> loops = new ArrayList<>();

    @Test
    void noReadIsTornOrGoesBackAndTheEndEqualsUpstream() throws Exception {
        log("starting");
        deployment.start();
        try {
            startClients();
            for (List<Fault> round : Schedule.rounds(SEED, FAULTS)) {
                List<Injection> aimed = aim(round);
                try {
                    play(aimed);
                } finally {
                    aimed.forEach(Injection::resume);
                }
            }
        } finally {
            loops.forEach(Loop::close);
        }
        Loop.check(loops);
        audit.assertEveryModeWasAnswered();
        deployment.awaitReady();
        Deployment.LANES.forEach(lane -> bank.assertSame(deployment.gateway(lane)));
        log("%d faults of seed %d, %d transactions, %s".formatted(FAULTS, SEED, bank.moves() / 2, audit));

        assertNothingIsLeftOver();
        assertTheGatewayPassesOnOnlyThePublicRoutes(deployment.gateway(0));
        deployment.gateway(1).sql("DROP SOURCE bank CASCADE");
        awaitNone(
                deployment.upstream(),
                "SELECT slot_name FROM pg_replication_slots UNION ALL SELECT pubname FROM pg_publication");
    }

    private void startClients() {
        for (int teller = 0; teller < 2; teller++) {
            loops.add(new Loop(Duration.ofMillis(100), bank.new Teller(random.nextLong())));
        }
        bank.follow(deployment.gateway(0), deployment.upstreamUrl());
        for (int lane : Deployment.LANES) {
            for (int reader = 0; reader < 2; reader++) {
                loops.add(new Loop(
                        Duration.ofMillis(200), audit.reader(lane, deployment.gateway(lane), random.nextLong())));
            }
        }
        awaitProgress(List.of());
    }

    private List<Injection> aim(List<Fault> round) {
        Map<Target, Iterator<Node>> unharmed = new EnumMap<>(Target.class);
        return round.stream()
                .map(fault -> new Injection(
                        fault,
                        unharmed.computeIfAbsent(
                                        fault.target(),
                                        target ->
                                                deployment.nodes(target, random).iterator())
                                .next(),
                        deployment.upstream()))
                .toList();
    }

    /** A replica whose twin is sound stays broken until there is progress without it. Other faults end by the clock. */
    private void play(List<Injection> round) throws Exception {
        log(round.toString());
        List<Injection> lasting = round.stream()
                .filter(injection -> canBeDoneWithout(injection, round))
                .toList();
        List<Future<?>> underWay = new ArrayList<>();
        for (Injection injection : round) {
            underWay.add(timer.schedule(
                    () -> {
                        injection.begin();
                        MILLISECONDS.sleep(
                                (injection.fault().kind().outlastsLease() ? PAST_THE_LEASE : OUTAGE).toMillis());
                        if (!lasting.contains(injection)) {
                            injection.end();
                        }
                        return injection;
                    },
                    injection.fault().delay().toMillis(),
                    MILLISECONDS));
        }
        await().atMost(FreshetProcess.PATIENCE).until(() -> underWay.stream().allMatch(Future::isDone));
        for (Future<?> injection : underWay) {
            injection.get();
        }
        if (!lasting.isEmpty()) {
            awaitProgress(lasting.stream().map(Injection::node).toList());
            lasting.forEach(Injection::end);
        }
        awaitProgress(List.of());
    }

    /** Only services with leases stand in for each other. A resync also needs a whole lane. */
    private boolean canBeDoneWithout(Injection injection, List<Injection> round) {
        Target target = injection.fault().target();
        return EnumSet.range(Target.INGEST, Target.QUERY).contains(target)
                && round.stream()
                                .filter(other -> other.fault().target() == target)
                                .count()
                        == 1
                && round.stream().noneMatch(other -> other.fault().kind() == Kind.LOSE_SLOT)
                && !injection.fault().kind().endsProcess()
                && !deployment.isStarting(target);
    }

    /** Waits until a view shows, through each lane that is up, a transaction that has not yet been committed. */
    private void awaitProgress(List<Node> broken) {
        long committed = bank.moves();
        await().atMost(FreshetProcess.PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(200))
                .untilAsserted(() -> {
                    Loop.check(loops);
                    deployment.supervise();
                    assertThat(deployment.readableLanes(broken))
                            .as(audit::toString)
                            .isNotEmpty()
                            .allMatch(lane -> audit.movesSeen(lane) > committed);
                });
    }

    private void assertNothingIsLeftOver() {
        awaitNone(
                deployment.store(),
                "SELECT 'log entry' FROM freshet.log_entry UNION ALL SELECT 'piece' FROM freshet.snapshot_piece");
        awaitNone(deployment.upstream(), "SELECT slot_name FROM pg_replication_slots OFFSET 1");
    }

    private static void assertTheGatewayPassesOnOnlyThePublicRoutes(Api gateway) {
        assertThat(gateway.rows("SELECT id FROM account WHERE id = $1", Map.of("params", List.of(2))))
                .containsExactly(List.of("2"));
        assertThat(gateway.get("/v1/relations/account/rows?id=lte.2&select=id&order=id.desc")
                        .ok()
                        .get("rows"))
                .hasToString("[{\"id\":2},{\"id\":1}]");
        assertThat(gateway.get("/v1/openapi.json").ok().get("paths").propertyNames())
                .contains("/v1/sql", "/v1/aliases");
        assertThat(gateway.get("/v1/schemas/public").status()).isEqualTo(200);
        assertThat(gateway.get("/internal/v1/catalog/execute").status()).isEqualTo(404);
    }

    private static void awaitNone(TestDatabase database, String query) {
        await().atMost(FreshetProcess.PATIENCE)
                .untilAsserted(() -> assertThat(database.rows(query)).as(query).isEmpty());
    }

    /** With the time, to be read beside the services' logs. */
    private static void log(String message) {
        System.out.println(Instant.now() + " " + message);
    }
}
