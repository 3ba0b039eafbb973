package dev.freshet.service.api;

import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.model.upstream.Decoding;
import dev.freshet.model.upstream.UpstreamTable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;
import reactor.core.publisher.Mono;

/** What the ingest service does for the others. Any replica can answer, and cancelling a call stops its work. */
@HttpExchange("/internal/v1/ingest")
public interface IngestApi {
    /** Checks that an upstream and its tables can be followed, and describes them. It changes nothing upstream. */
    @PostExchange("/describe")
    Mono<Description> describe(@RequestBody DescribeRequest request);

    /**
     * What tables that were described earlier are today. Each is sought by its id if the upstream is of the same origin,
     * and otherwise, or if no table has that id, by its last known name. It changes nothing upstream.
     */
    @PostExchange("/relocate")
    Mono<Relocation> relocate(@RequestBody RelocateRequest request);

    /** Removes what a source made at its old address, unless the new one leads to the same database of the same server. */
    @PostExchange("/leave")
    Mono<Void> leave(@RequestBody LeaveRequest request);

    /** The change-log sequence that holds everything which the source's upstream had committed at the call. */
    @PostExchange("/await-upstream")
    Mono<Long> awaitUpstream(@RequestBody AwaitRequest request);

    /**
     * A table as a statement names it, exactly as spelled.
     *
     * @param schema null for the upstream's default
     * @param decoding for a topic, and for nothing else
     */
    record TableName(
            @Nullable String schema, String name, @Nullable Decoding decoding) {
        public TableName(@Nullable String schema, String name) {
            this(schema, name, null);
        }

        @Override
        public String toString() {
            return schema == null ? name : schema + "." + name;
        }
    }

    /**
     * An upstream to look at.
     *
     * @param url never holds a password
     * @param options with their secrets as {@code SecretCipher} sealed them
     * @param tables the tables to describe, each of which must be usable; null for all that are, with a notice for each
     *     that is not; empty to check only the connection and the server
     * @param sourceId the source that already follows this upstream; null for a new one
     */
    record DescribeRequest(
            SourceKind kind,
            String url,
            SourceOptions<String> options,
            @Nullable List<TableName> tables,
            @Nullable Long sourceId) {}

    /**
     * Tables to find again.
     *
     * @param upstream where to look; it names no tables
     */
    record RelocateRequest(DescribeRequest upstream, List<UpstreamTable> tables) {
        public RelocateRequest {
            tables = List.copyOf(tables);
        }
    }

    /** One answer for each table of the request, in its order. */
    record Relocation(List<Relocated> tables) {
        public Relocation {
            tables = List.copyOf(tables);
        }
    }

    /**
     * A table of today with all its columns, or else why there is none.
     *
     * @param problem a message that names the table: it is gone, or can no longer be followed
     */
    record Relocated(
            @Nullable UpstreamTable table, @Nullable String problem) {}

    /**
     * What an upstream holds.
     *
     * @param tables if the request named tables, one for each, in its order
     */
    record Description(List<UpstreamTable> tables, List<String> notices) {
        public Description {
            tables = List.copyOf(tables);
            notices = List.copyOf(notices);
        }
    }

    /** A source's old and new address. Both give its id, and neither names tables. */
    record LeaveRequest(DescribeRequest from, DescribeRequest to) {}

    /** A source to wait for. After {@code timeout} the call fails with {@code TIMEOUT} and says what it waited for. */
    record AwaitRequest(long sourceId, Duration timeout) {}
}
