package dev.freshet.ingest.mysql.binlog;

import static java.util.Objects.requireNonNull;

import dev.freshet.ingest.mysql.connection.BinlogPosition;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlServer;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.StopEngineException;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;

/** One run of the embedded engine over a binlog. Only its constructor blocks. */
public final class BinlogEngine {
    /** Takes the events, in order and on one thread at a time. */
    public interface Listener {
        /** There may be no events, after {@link #wake()}. The server waits for as long as this does. */
        void accept(List<Event> events) throws IOException, InterruptedException;

        /** The last call, also after {@link #stop()} or a failure of {@link #accept}. */
        void ended(Throwable why);
    }

    private static final String NAME = "name";

    /** By the engine's name, since a connector can be given nothing but text. */
    private static final Map<String, Inbox> INBOXES = new ConcurrentHashMap<>();

    private final String name = UUID.randomUUID().toString();
    private final Inbox inbox = new Inbox();
    private final BinlogConnection connection;
    private volatile Throwable end = new IllegalStateException("the engine stopped by itself");

    public BinlogEngine(MysqlAddress address, MysqlServer server, BinlogPosition from) {
        connection = new BinlogConnection(address, server, from, inbox);
    }

    public void start(Listener listener) {
        spawn("binlog-connection", connection::read);
        spawn("binlog-engine", () -> run(listener));
    }

    public void wake() {
        inbox.wake();
    }

    /** The engine refuses to be closed while it starts, so it is left to stop itself at its next poll. */
    public void stop() {
        connection.end(new CancellationException());
    }

    static Inbox inboxOf(Map<String, String> settings) {
        return requireNonNull(INBOXES.get(settings.get(NAME)));
    }

    private void run(Listener listener) {
        Properties settings = new Properties();
        settings.setProperty(NAME, name);
        settings.setProperty("connector.class", BinlogConnector.class.getName());
        // The engine commits no offset: ours is stored with the rows.
        settings.setProperty("offset.storage", MemoryOffsetBackingStore.class.getName());
        settings.setProperty("record.processing.threads", "1");
        INBOXES.put(name, inbox);
        try {
            DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                    .using(settings)
                    .using(BinlogEngine.class.getClassLoader())
                    .using((success, message, failure) -> end = failure == null ? end : failure)
                    .notifying((records, committer) -> records.forEach(record -> deliver(record, listener)))
                    .build()
                    .run();
        } catch (RuntimeException | LinkageError e) {
            end = e;
        } finally {
            INBOXES.remove(name);
            stop();
            listener.ended(end);
        }
    }

    private void deliver(RecordChangeEvent<SourceRecord> record, Listener listener) {
        Inbox.Delivery delivery = (Inbox.Delivery) record.record().value();
        Throwable why = delivery.end();
        try {
            listener.accept(delivery.events());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            why = e;
        } catch (IOException | RuntimeException e) {
            why = e;
        }
        if (why != null) {
            end = why;
            throw new StopEngineException("the stream has ended");
        }
    }

    private static void spawn(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
