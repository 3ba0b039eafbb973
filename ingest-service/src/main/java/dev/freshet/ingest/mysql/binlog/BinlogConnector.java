package dev.freshet.ingest.mysql.binlog;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** The connector that a {@link BinlogEngine} runs. It is public only because Debezium makes it by name. */
public final class BinlogConnector extends SourceConnector {
    private static final String VERSION = "1";

    private Map<String, String> settings = Map.of();

    @Override
    public void start(Map<String, String> given) {
        settings = given;
    }

    @Override
    public Class<Task> taskClass() {
        return Task.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        return List.of(settings);
    }

    @Override
    public void stop() {}

    @Override
    public ConfigDef config() {
        return new ConfigDef();
    }

    @Override
    public String version() {
        return VERSION;
    }

    /** Gives all that has arrived as one record, because the engine takes each record to another thread and back. */
    public static final class Task extends SourceTask {
        private @Nullable Inbox inbox;

        @Override
        public void start(Map<String, String> settings) {
            inbox = BinlogEngine.inboxOf(settings);
        }

        @Override
        public List<SourceRecord> poll() throws InterruptedException {
            Inbox.Delivery delivery = requireNonNull(inbox).poll();
            return List.of(new SourceRecord(Map.of(), Map.of(), "binlog", null, delivery));
        }

        @Override
        public void stop() {}

        @Override
        public String version() {
            return VERSION;
        }
    }
}
