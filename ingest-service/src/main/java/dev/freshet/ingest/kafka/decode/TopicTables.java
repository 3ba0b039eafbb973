package dev.freshet.ingest.kafka.decode;

import dev.freshet.columns.type.Type;
import dev.freshet.ingest.kafka.client.Topic;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.List;

/** A topic as a table. Its origin is the topic's id, so a topic that is made again is another table. */
public final class TopicTables {
    static final int KEY = 0;
    static final int VALUE = 1;
    static final int HEADERS = 2;
    static final int PARTITION = 3;
    static final int OFFSET = 4;
    static final int TIMESTAMP = 5;
    static final int WIDTH = 6;

    private TopicTables() {}

    public static UpstreamTable describe(Topic topic, Decoding decoding) {
        List<UpstreamColumn> columns = List.of(
                column("key", type(decoding.key())),
                column("value", type(decoding.value())),
                column("headers", Type.JSONB),
                column("partition", Type.INTEGER),
                column("offset", Type.BIGINT),
                column("timestamp", Type.TIMESTAMPTZ));
        List<Integer> key = decoding.envelope() == Decoding.Envelope.APPEND ? List.of(PARTITION, OFFSET) : List.of(KEY);
        return new UpstreamTable(topic.name(), UpstreamTable.NO_SCHEMA, topic.name(), columns, key, topic.id())
                .decodedAs(decoding);
    }

    private static UpstreamColumn column(String name, Type type) {
        return new UpstreamColumn(name, name, type);
    }

    private static Type type(Decoding.Format format) {
        return switch (format) {
            case JSON -> Type.JSONB;
            case TEXT -> Type.TEXT;
            case BYTES -> Type.BYTEA;
        };
    }
}
