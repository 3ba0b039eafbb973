package dev.freshet.ingest.kafka;

import static java.util.Objects.requireNonNull;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.ingest.kafka.client.ClientSettings;
import dev.freshet.ingest.kafka.client.Cluster;
import dev.freshet.ingest.kafka.client.KafkaLink;
import dev.freshet.ingest.kafka.client.Topic;
import dev.freshet.ingest.kafka.decode.TopicTables;
import dev.freshet.ingest.upstream.Connector;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.service.api.IngestApi.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Follows the topics of a Kafka cluster. */
public final class KafkaConnector implements Connector {
    @Override
    public SourceKind kind() {
        return SourceKind.KAFKA;
    }

    @Override
    public Mono<Description> describe(Endpoint endpoint, @Nullable List<TableName> tables, @Nullable String name) {
        return ask(endpoint, cluster -> {
            // This checks the address and the login, also where no topic is named.
            cluster.id();
            return tables == null ? describeAll(cluster) : describe(cluster, tables);
        });
    }

    @Override
    public Mono<List<Relocated>> relocate(Endpoint endpoint, List<UpstreamTable> tables) {
        return ask(endpoint, cluster -> {
            Map<String, Topic> topics = cluster.expectedTopics(
                    tables.stream().map(UpstreamTable::name).toList());
            return tables.stream()
                    .map(table -> {
                        Topic topic = topics.get(table.name());
                        return topic == null
                                ? new Relocated(null, absent(table.name()))
                                : new Relocated(TopicTables.describe(topic, requireNonNull(table.decoding())), null);
                    })
                    .toList();
        });
    }

    @Override
    public Upstream open(Endpoint endpoint, String name) {
        return new KafkaUpstream(new ClientSettings(endpoint));
    }

    private static Description describe(Cluster cluster, List<TableName> names) {
        Map<String, Topic> topics =
                cluster.expectedTopics(names.stream().map(TableName::name).toList());
        List<UpstreamTable> tables = new ArrayList<>();
        for (TableName name : names) {
            Topic topic = topics.get(name.name());
            if (topic == null) {
                throw new FreshetException(ErrorCode.UNKNOWN_NAME, absent(name.name()))
                        .withHint("Freshet makes no topics. A name with dots, dashes or capitals needs double quotes.");
            }
            tables.add(TopicTables.describe(topic, requireNonNull(name.decoding())));
        }
        // The stream would find this out too, but it would stop for the source's other topics as well.
        Set<String> forbidden = cluster.forbidden(topics.keySet());
        if (!forbidden.isEmpty()) {
            throw new TopicAuthorizationException(forbidden);
        }
        return new Description(tables, List.of());
    }

    /** By custom, a name that starts with an underscore is of a tool's own topic, such as {@code _schemas}. */
    private static Description describeAll(Cluster cluster) {
        List<String> names = cluster.topicNames().stream()
                .filter(name -> !name.startsWith("_"))
                .toList();
        Map<String, Topic> topics = new TreeMap<>(cluster.topics(names));
        Set<String> forbidden = cluster.forbidden(topics.keySet());
        topics.keySet().removeAll(forbidden);
        return new Description(
                topics.values().stream()
                        .map(topic -> TopicTables.describe(topic, Decoding.DEFAULT))
                        .toList(),
                forbidden.stream()
                        .map(name -> "topic \"" + name + "\" is left out: this user may not read it")
                        .toList());
    }

    private static String absent(String topic) {
        return "topic \"" + topic + "\" does not exist";
    }

    private static <T> Mono<T> ask(Endpoint endpoint, Function<Cluster, T> question) {
        return Mono.using(() -> new KafkaLink(new ClientSettings(endpoint), "describe"), link -> link.call(question));
    }
}
