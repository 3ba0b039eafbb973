package dev.freshet.launcher.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.List;
import java.util.Map;

/** Two processes that each run all the services, on one store. */
final class Twins implements AutoCloseable {
    private final Workspace workspace = new Workspace();
    private final TestDatabase store = TestPostgres.shared().newDatabase();
    private final List<Service> lanes =
            Deployment.LANES.stream().map(this::start).toList();

    Twins() {
        lanes.forEach(Service::awaitReady);
    }

    Api api(int lane) {
        return lanes.get(lane).api();
    }

    /** Kills the process that reads the one source, or both processes, and waits until they are back. */
    void kill(boolean both) {
        int reader = await().atMost(FreshetProcess.PATIENCE)
                .until(this::readers, found -> !found.isEmpty())
                .get(0);
        List<Service> victims = both ? lanes : List.of(lanes.get(reader));
        victims.forEach(victim -> victim.process().kill());
        victims.forEach(victim -> victim.process().start());
        victims.forEach(Service::awaitReady);
    }

    /** A resync would hide a change that was lost or doubled. */
    void assertNothingWasCopiedAgain() {
        assertThat(api(0).rows("SELECT statement FROM freshet.commands WHERE who = 'repair'", Map.of()))
                .isEmpty();
    }

    @Override
    public void close() {
        workspace.close();
    }

    private List<Integer> readers() {
        return store.rows(Deployment.LEASE_HOLDERS + " WHERE resource LIKE 'ingest%'").stream()
                .map(row -> Integer.valueOf(row.get(0)))
                .toList();
    }

    private Service start(int lane) {
        return workspace.serve(
                Workspace.freePort(),
                Map.of(
                        "FRESHET_STORE",
                        store.url() + "?application_name=" + lane,
                        "FRESHET_SECRET_KEY",
                        "a key that the twins share",
                        "FRESHET_LEASE",
                        Deployment.LEASE.toString()));
    }
}
