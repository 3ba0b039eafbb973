package dev.freshet.launcher.faults;

import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.UncheckedSqlException;
import java.util.List;

/** A fault, aimed at a process. */
final class Injection {
    /** One statement, so that ingest has little time to take the slot again. */
    private static final String DROP_SLOTS = """
            SELECT CASE WHEN coalesce(pg_terminate_backend(active_pid, 5000), true) THEN pg_drop_replication_slot(slot_name) END
            FROM pg_replication_slots WHERE NOT temporary""";

    private final Fault fault;
    private final Node node;
    private final TestDatabase upstream;
    private List<Suspension> suspensions = List.of();

    Injection(Fault fault, Node node, TestDatabase upstream) {
        this.fault = fault;
        this.node = node;
        this.upstream = upstream;
    }

    Fault fault() {
        return fault;
    }

    Node node() {
        return node;
    }

    /** Lets a paused process go on, so that it can be stopped in good order. */
    synchronized void resume() {
        suspensions.forEach(Suspension::resume);
        suspensions = List.of();
    }

    synchronized void begin() {
        switch (fault.kind()) {
            case KILL -> node.kill();
            case RESTART -> node.stop();
            case PAUSE -> suspensions = node.pause();
            case CUT -> node.links().forEach(FaultyProxy::refuse);
            case STALL -> node.links().forEach(FaultyProxy::stall);
            case PARTITION -> node.links().forEach(FaultyProxy::partition);
            case LOSE_SLOT ->
                await().atMost(FreshetProcess.PATIENCE)
                        .ignoreException(UncheckedSqlException.class)
                        .until(() -> !upstream.rows(DROP_SLOTS).isEmpty());
        }
    }

    void end() {
        switch (fault.kind()) {
            case KILL, RESTART -> node.start();
            case PAUSE -> resume();
            case CUT, STALL -> node.links().forEach(FaultyProxy::heal);
            case PARTITION ->
                node.links().forEach(link -> {
                    link.heal();
                    link.cut();
                });
            case LOSE_SLOT -> {
                // Freshet has to mend this one.
            }
        }
    }

    @Override
    public String toString() {
        return fault.kind() + " " + node.name();
    }
}
