package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.launcher.harness.Workspace.Service;
import dev.freshet.service.settings.Role;
import dev.freshet.testkit.TestPostgres;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FiveProcessesTest {
    @AutoClose
    private final Workspace workspace = new Workspace();

    private final Map<Role, Service> services = new EnumMap<>(Role.class);

    @Test
    void aViewStaysEqualToPostgresWhicheverServicesAreKilled() {
        Api gateway = startAll();
        MusicShop shop = new MusicShop(gateway);
        shop.assertSame();
        shop.change();
        shop.assertSame();

        killAndRestart(shop, Role.INGEST, Role.QUERY);
        killAndRestart(shop, Role.TRANSFORM, Role.CATALOG, Role.GATEWAY);

        assertThat(gateway.rows("SELECT released FROM track WHERE id = $1", Map.of("params", List.of(2))))
                .containsExactly(List.of("1990-01-03"));
        assertThat(gateway.get("/v1/relations/genre/rows?id=lte.2&select=id&order=id.desc")
                        .ok()
                        .get("rows"))
                .hasToString("[{\"id\":2},{\"id\":1}]");
        assertThat(gateway.get("/v1/openapi.json").ok().get("paths").propertyNames())
                .contains("/v1/sql");
        assertThat(gateway.get("/internal/v1/catalog/execute").status()).isEqualTo(404);
        shop.dropAndAssertNothingIsLeftUpstream();
    }

    private Api startAll() {
        Map<Role, Integer> ports = new EnumMap<>(Role.class);
        for (Role role : List.of(Role.INGEST, Role.TRANSFORM, Role.CATALOG, Role.QUERY, Role.GATEWAY)) {
            ports.put(role, Workspace.freePort());
        }
        Map<String, String> variables = Map.of(
                "FRESHET_STORE", TestPostgres.shared().newDatabase().url(),
                "FRESHET_SECRET_KEY", "a key that the five services share",
                "FRESHET_INGEST_URL", "http://127.0.0.1:" + ports.get(Role.INGEST),
                "FRESHET_CATALOG_URL", "http://127.0.0.1:" + ports.get(Role.CATALOG),
                "FRESHET_QUERY_URL", "http://127.0.0.1:" + ports.get(Role.QUERY));
        ports.forEach((role, port) -> services.put(role, workspace.serve(port, variables, "--role", role.toString())));
        services.values().forEach(Service::awaitReady);
        return services.get(Role.GATEWAY).api();
    }

    private void killAndRestart(MusicShop shop, Role... roles) {
        List<Service> victims = List.of(roles).stream().map(services::get).toList();
        shop.whileChanging(() -> victims.forEach(victim -> victim.process().kill()));
        shop.change();
        victims.forEach(victim -> victim.process().start());
        services.values().forEach(Service::awaitReady);
        shop.assertSame();
    }
}
