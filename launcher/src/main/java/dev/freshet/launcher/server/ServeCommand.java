package dev.freshet.launcher.server;

import dev.freshet.launcher.console.Terminal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Unmatched;

/** {@code freshet serve}. Each option sets the Spring property of its name, whose default and checks then apply. */
@Command(
        name = "serve",
        description = "Run every service in one process, or one service with --role.",
        footer = "%nAny other Spring property can be given as --name=value, such as --logging.level.dev.freshet=debug.")
public final class ServeCommand implements Runnable {
    private static final Pattern PROPERTY = Pattern.compile("--([^=]+\\.[^=]+)=(.*)", Pattern.DOTALL);

    private final Terminal terminal;
    private final Map<String, String> properties = new LinkedHashMap<>();

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Unmatched
    private String[] others = {};

    public ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where the embedded store and the secret key are kept. Default: freshet-data.")
    void dataDir(String value) {
        properties.put("freshet.data-dir", value);
    }

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Default: 7480; by role, query 7481, catalog 7482, ingest 7483, transform 7484. 0 takes any.")
    void port(String value) {
        properties.put("freshet.port", value);
    }

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description =
                    "An IP address. Default: 127.0.0.1. Any but loopback needs authentication, such as FRESHET_ADMIN_TOKEN.")
    void host(String value) {
        properties.put("freshet.host", value);
    }

    @Option(
            names = "--store",
            paramLabel = "URL",
            description =
                    "A PostgreSQL database of your own for Freshet's state: postgresql://user:password@host/name.")
    void store(String value) {
        properties.put("freshet.store", value);
    }

    @Option(
            names = "--blobs",
            paramLabel = "URL",
            description = "Keep large batches in S3, at s3://bucket/prefix. FRESHET_S3_ENDPOINT, FRESHET_S3_REGION,"
                    + " FRESHET_S3_ACCESS_KEY and FRESHET_S3_SECRET_KEY say how to reach it. Default: in the store.")
    void blobs(String value) {
        properties.put("freshet.blobs", value);
    }

    @Option(
            names = "--move-blobs",
            description = "First copy what the store has in S3 to where --blobs says, or without that into the store.")
    void moveBlobs(boolean value) {
        properties.put("freshet.move-blobs", Boolean.toString(value));
    }

    @Option(
            names = "--memory-budget",
            paramLabel = "SIZE",
            description = "How much of the heap rows may take, such as 2GB. The rest go to local disk."
                    + " Default: half of the heap beyond 256MB.")
    void memoryBudget(String value) {
        properties.put("freshet.memory-budget", value);
    }

    @Option(
            names = "--spill-dir",
            paramLabel = "DIR",
            description = "The folder for rows beyond the memory budget. Default: the data folder.")
    void spillDir(String value) {
        properties.put("freshet.spill-dir", value);
    }

    @Option(
            names = "--spill-limit",
            paramLabel = "SIZE",
            description = "How much disk those rows may take, such as 50GB. Default: what it has room for.")
    void spillLimit(String value) {
        properties.put("freshet.spill-limit", value);
    }

    @Option(
            names = "--flink-url",
            paramLabel = "URL",
            description = "The REST address of the Flink cluster for views with runner = 'flink'. Default: none.")
    void flinkUrl(String value) {
        properties.put("freshet.flink-url", value);
    }

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            description = "all (the default), gateway, query, catalog, ingest or transform.")
    void role(String value) {
        properties.put("freshet.role", value);
    }

    @Option(
            names = "--secret-key",
            paramLabel = "KEY",
            description = "What secrets are encrypted under. Default: the file secret.key in the data folder."
                    + " Other users can see a command line, so prefer FRESHET_SECRET_KEY.")
    void secretKey(String value) {
        properties.put("freshet.secret-key", value);
    }

    @Option(
            names = "--secrets-dir",
            paramLabel = "DIR",
            description = "The folder that CREATE SECRET ... FROM FILE reads.")
    void secretsDir(String value) {
        properties.put("freshet.secrets-dir", value);
    }

    @Option(names = "--plugins", paramLabel = "DIR", description = "A folder of plugin jars, which may come and go.")
    void plugins(String value) {
        properties.put("freshet.plugins", value);
    }

    @Option(
            names = "--retain",
            paramLabel = "TIME",
            description = "How far back a relation can be read, such as 90s, 2h or 7d. Default: 10m.")
    void retain(String value) {
        properties.put("freshet.retain", value);
    }

    @Option(
            names = "--lease",
            paramLabel = "TIME",
            description = "How long a silent replica keeps its work before another takes over. Default: 15s.")
    void lease(String value) {
        properties.put("freshet.lease", value);
    }

    @Option(
            names = "--log-format",
            paramLabel = "FORMAT",
            description = "text (the default), or json for one object a line.")
    void logFormat(String value) {
        properties.put("freshet.log-format", value);
    }

    @Option(names = "--json", description = "Short for --log-format json.")
    void json(boolean value) {
        if (value) {
            properties.putIfAbsent("freshet.log-format", "json");
        }
    }

    @Option(
            names = "--clone",
            description =
                    "The store is a copy of another: give it a new identity and pause its sources, so that it never touches the original's slots.")
    void cloned(boolean value) {
        properties.put("freshet.clone", Boolean.toString(value));
    }

    @Option(names = "--catalog-url", paramLabel = "URL", description = "The catalog service, when it runs apart.")
    void catalogUrl(String value) {
        properties.put("freshet.catalog-url", value);
    }

    @Option(names = "--ingest-url", paramLabel = "URL", description = "The ingest service, when it runs apart.")
    void ingestUrl(String value) {
        properties.put("freshet.ingest-url", value);
    }

    @Option(
            names = "--query-url",
            paramLabel = "URL",
            description = "The query service, when it runs apart. Separate several replicas by commas.")
    void queryUrl(String value) {
        properties.put("freshet.query-url", value);
    }

    @Option(names = "--transform-url", paramLabel = "URL", description = "The transform service, when it runs apart.")
    void transformUrl(String value) {
        properties.put("freshet.transform-url", value);
    }

    @Override
    public void run() {
        for (String other : others) {
            Matcher property = PROPERTY.matcher(other);
            if (!property.matches()) {
                throw new ParameterException(spec.commandLine(), "Unknown option: '" + other.split("=", 2)[0] + "'");
            }
            properties.putIfAbsent(property.group(1), property.group(2));
        }
        Lifetime.run(terminal.err(), lifetime -> {
            Server server = Server.start(lifetime, properties);
            server.announce(terminal.out());
            server.awaitFailure();
        });
    }
}
