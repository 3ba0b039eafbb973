package dev.freshet.launcher.faults;

import dev.freshet.testkit.FaultyProxy;
import dev.freshet.testkit.TestDatabase;
import dev.freshet.testkit.TestPostgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A PostgreSQL server of the test's own. The services reach it through links, and the test directly. */
final class PostgresNode implements Node, AutoCloseable {
    private final String name;
    private final TestPostgres server = TestPostgres.start(Map.of());
    private final TestDatabase database = server.newDatabase();
    private final List<FaultyProxy> links = new ArrayList<>();
    private ProcessHandle postmaster = findPostmaster();

    PostgresNode(String name) {
        this.name = name;
    }

    TestDatabase database() {
        return database;
    }

    FaultyProxy newLink() {
        FaultyProxy link = new FaultyProxy(database);
        links.add(link);
        return link;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void kill() {
        pause().forEach(Suspension::kill);
    }

    @Override
    public void stop() {
        server.stop();
    }

    @Override
    public void start() {
        server.restart();
        postmaster = findPostmaster();
    }

    /** The postmaster goes first, so that it starts no child that would be missed. */
    @Override
    public List<Suspension> pause() {
        Suspension parent = new Suspension(Stream.of(postmaster));
        return List.of(new Suspension(postmaster.children()), parent);
    }

    @Override
    public List<FaultyProxy> links() {
        return links;
    }

    @Override
    public void close() {
        links.forEach(FaultyProxy::close);
        server.close();
    }

    /** The running server says which of the processes that this JVM started it is. */
    private ProcessHandle findPostmaster() {
        String pid = database.value("SELECT split_part(pg_read_file('postmaster.pid'), chr(10), 1)");
        return ProcessHandle.current()
                .descendants()
                .filter(own -> own.pid() == Long.parseLong(pid))
                .findAny()
                .orElseThrow();
    }
}
