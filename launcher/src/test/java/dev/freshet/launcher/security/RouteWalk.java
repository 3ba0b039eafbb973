package dev.freshet.launcher.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Calls every operation in the document that a server gives, so that a new route is tried without being listed here. */
final class RouteWalk {
    private static final Set<String> FOR_READERS =
            Set.of("POST /v1/sql", "GET /v1/relations/{name}/rows", "GET /v1/relations/{name}/changes");

    private RouteWalk() {}

    /** Both names are of relations, of which the reader may read only the first. */
    static void check(Holder admin, Holder reader, String granted, String hidden) {
        Holder nobody = admin.with(null);
        String commands = admin.rows("SELECT count(*) FROM freshet.commands");
        List<String> walked = new ArrayList<>();
        nobody.get("/v1/openapi.json").ok().get("paths").forEachEntry((template, operations) -> {
            for (String verb : operations.propertyNames()) {
                String method = verb.toUpperCase(Locale.ROOT);
                String route = method + " " + template;
                walked.add(route);
                for (String token : new String[] {null, "a-token-that-nobody-has"}) {
                    Api.Response refusal = call(admin.with(token), method, template, granted, admin);
                    assertThat(refusal.status()).as(route).isEqualTo(401);
                    assertThat(refusal.json().get("code").asString()).isEqualTo("unauthenticated");
                    assertThat(refusal.headers().firstValue("WWW-Authenticate").orElseThrow())
                            .startsWith("Bearer ");
                }
                assertThat(call(reader, method, template, granted, admin).status())
                        .as(route)
                        .isEqualTo(FOR_READERS.contains(route) ? 200 : 403);
                Api.Response refusal = call(reader, method, template, hidden, admin);
                assertThat(refusal.status()).as(route).isEqualTo(403);
                assertThat(refusal.json().get("code").asString()).isEqualTo("forbidden");
                // Under a name that nothing has, the admin's request changes nothing either.
                Api.Response served = call(admin, method, template, "nothing", admin);
                assertThat(served.status()).as(route + " " + served.body()).isIn(200, 400, 404);
            }
        });
        assertThat(walked).containsAll(FOR_READERS).contains("DELETE /v1/sources/{name}");
        assertThat(admin.rows("SELECT count(*) FROM freshet.commands")).isEqualTo(commands);
    }

    private static Api.Response call(Holder caller, String method, String template, String name, Holder admin) {
        String path = template.replaceAll("\\{\\w+}", name);
        if (template.endsWith("/changes")) {
            path += "?asOf=%d&until=%<d"
                    .formatted(admin.sql("SELECT 1").ok().get("time").asLong());
        }
        return caller.call(
                method,
                path,
                template.equals("/v1/sql") ? "{\"sql\": \"TABLE " + name + "\"}" : method.equals("GET") ? "" : "{}");
    }
}
