package dev.freshet.launcher.harness;

import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One server for all the tests that neither stop nor configure it. Each keeps to a schema of its own. */
public final class SharedServer {
    private static Api api;
    private static Path plugins;

    private SharedServer() {}

    /** Drops the sources after each class, so that following them does not slow the next. JUnit finds it by itself. */
    public static final class Sweeper implements AfterAllCallback {
        @Override
        public void afterAll(ExtensionContext context) {
            if (api != null && context.getEnclosingTestClasses().isEmpty()) {
                api.rows("SELECT quote_ident(name) FROM freshet.sources", Map.of())
                        .forEach(source -> api.sql("DROP SOURCE " + source.get(0) + " CASCADE"));
            }
        }
    }

    public static synchronized Api api() {
        if (api == null) {
            Workspace workspace = new Workspace();
            Runtime.getRuntime().addShutdownHook(new Thread(workspace::close));
            plugins = workspace.folder();
            api = workspace
                    .serve(Workspace.freePort(), Map.of(), "--plugins", plugins.toString())
                    .awaitReady()
                    .api();
        }
        return api;
    }

    /** The folder of the server's plugin jars. */
    public static synchronized Path plugins() {
        api();
        return plugins;
    }

    /** Runs a script in a new upstream database's schema {@code name}, and follows it as the source {@code name}. */
    public static TestDatabase follow(String name, String script) {
        TestDatabase upstream = TestPostgres.shared().newDatabase();
        upstream.execute("CREATE SCHEMA " + name + "; SET search_path = " + name + ";" + script);
        api().follow(name, upstream);
        return upstream;
    }
}
