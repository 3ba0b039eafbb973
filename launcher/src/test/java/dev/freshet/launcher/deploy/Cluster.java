package dev.freshet.launcher.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.FreshetProcess;
import dev.freshet.launcher.harness.Workspace;
import dev.freshet.service.security.SecuritySettings;
import dev.freshet.service.settings.Role;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import tools.jackson.databind.JsonNode;

/**
 * Plays Kubernetes for a release: each Deployment is one process, with the arguments and variables of its container. Only
 * addresses and mount paths are changed, to loopback and to folders.
 */
final class Cluster implements AutoCloseable {
    private static final Pattern SERVICE_URL = Pattern.compile("(--\\w+-url=)(.*)");

    private final Workspace workspace = new Workspace();
    private final Release release;
    private final Map<String, Map<String, String>> secrets;
    private final Map<String, Integer> ports = new HashMap<>();

    /** The {@code given} Secrets, by name and key, are those that the user makes. */
    Cluster(Release release, Map<String, Map<String, String>> given) {
        this.release = release;
        secrets = new HashMap<>(given);
        for (JsonNode secret : release.all("Secret")) {
            secrets.put(
                    secret.at("/metadata/name").asString(),
                    secret.get("data")
                            .propertyStream()
                            .collect(Collectors.toMap(
                                    Map.Entry::getKey,
                                    entry -> new String(
                                            Base64.getDecoder()
                                                    .decode(entry.getValue().asString()),
                                            UTF_8))));
        }
        Release.ROLES.forEach(role -> ports.put(role, Workspace.freePort()));
    }

    FreshetProcess start(String role) throws IOException {
        JsonNode container = release.container(role);
        List<String> arguments = new ArrayList<>(Release.texts(container.get("args")));
        for (JsonNode mount : container.get("volumeMounts")) {
            Path folder = mount(role, mount.get("name").asString());
            String path = "=" + mount.get("mountPath").asString();
            // /tmp is in no argument, and the folders themselves may be under it.
            if (!path.equals("=/tmp")) {
                arguments.replaceAll(argument -> argument.replace(path, "=" + folder));
            }
        }
        assertThat(arguments).contains("--host=0.0.0.0", "--port=" + container.at("/ports/0/containerPort"));
        arguments.replaceAll(argument -> onLoopback(role, argument));

        Map<String, String> variables = new HashMap<>();
        for (JsonNode variable : container.get("env")) {
            variables.put(
                    variable.get("name").asString(),
                    variable.has("value")
                            ? variable.get("value").asString()
                            : secret(variable.at("/valueFrom/secretKeyRef")));
        }
        requireLeaveToListen(role, variables);
        // The image's script passes these to the JVM.
        variables.put("JDK_JAVA_OPTIONS", variables.get("JAVA_OPTS"));
        return workspace.run(variables, arguments.toArray(String[]::new));
    }

    String secret(JsonNode reference) {
        Map<String, String> secret = secrets.get(reference.get("name").asString());
        assertThat(secret)
                .as(reference.toString())
                .containsKey(reference.get("key").asString());
        return secret.get(reference.get("key").asString());
    }

    /** Where a probe or a scrape goes, given its scheme, the name of its port, and its path. */
    URI address(String role, JsonNode endpoint) {
        assertThat(endpoint.get("port")).isEqualTo(release.container(role).at("/ports/0/name"));
        return URI.create(local(endpoint.get("scheme").asString().toLowerCase(Locale.ROOT), role)
                + endpoint.get("path").asString());
    }

    /** Where a URL within the cluster leads. */
    String resolve(String url) {
        URI parsed = URI.create(url);
        return local(parsed.getScheme(), release.behind(parsed)) + parsed.getRawPath();
    }

    /** Loopback is spared the check that a pod's address must pass, so it is made here, without a socket. */
    private static void requireLeaveToListen(String role, Map<String, String> variables) {
        Map<String, Object> inPod = new HashMap<>(variables);
        inPod.put("FRESHET_HOST", "0.0.0.0");
        SecuritySettings.bind(
                new Binder(ConfigurationPropertySource.from(
                        new SystemEnvironmentPropertySource("systemEnvironment", inPod))),
                Role.valueOf(role.toUpperCase(Locale.ROOT)));
    }

    private String local(String scheme, String role) {
        return scheme + "://127.0.0.1:" + ports.get(role);
    }

    private String onLoopback(String role, String argument) {
        Matcher url = SERVICE_URL.matcher(argument);
        if (url.matches()) {
            return url.group(1) + resolve(url.group(2));
        }
        return argument.replaceFirst("^--host=.*", "--host=127.0.0.1")
                .replaceFirst("^--port=.*", "--port=" + ports.get(role));
    }

    /** A Secret's keys are links into a hidden folder, as the kubelet lays them out. Any other volume is empty. */
    private Path mount(String role, String name) throws IOException {
        JsonNode volume = release.pod(role)
                .at("/spec/volumes")
                .valueStream()
                .filter(each -> each.get("name").asString().equals(name))
                .findAny()
                .orElseThrow();
        Path folder = Files.createDirectories(workspace.folder().resolve(role).resolve(name));
        if (volume.has("secret")) {
            Path version = Files.createDirectory(folder.resolve("..1"));
            Files.createSymbolicLink(folder.resolve("..data"), version.getFileName());
            for (Map.Entry<String, String> key :
                    secrets.get(volume.at("/secret/secretName").asString()).entrySet()) {
                Files.writeString(version.resolve(key.getKey()), key.getValue());
                Files.createSymbolicLink(folder.resolve(key.getKey()), Path.of("..data", key.getKey()));
            }
        }
        return folder;
    }

    @Override
    public void close() {
        workspace.close();
    }
}
