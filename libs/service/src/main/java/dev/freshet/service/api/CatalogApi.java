package dev.freshet.service.api;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;
import reactor.core.publisher.Mono;

/** What the catalog service does for the others. */
@HttpExchange("/internal/v1/catalog")
public interface CatalogApi {
    /**
     * Runs a request's statements as one transaction, and completes once it is durable. A refusal or a timeout changes
     * nothing. Only a lost store or a lost connection leaves the outcome unknown.
     */
    @PostExchange("/execute")
    Mono<Result> execute(@RequestBody Request request);

    /** Stages a second copy of a subsource, which loads from upstream anew and has no name. Empty if the subsource is gone. */
    @PostExchange("/stage-twin")
    Mono<Twin> stageTwin(@RequestBody TwinRequest request);

    /** Removes a twin, if it is still there. */
    @PostExchange("/remove-twin")
    Mono<Void> removeTwin(@RequestBody Twin twin);

    /** The twin counts as abandoned soon after {@code timeout}. */
    record TwinRequest(long subsourceId, Duration timeout) {}

    /** A subsource and its mirror, which were staged at {@code time}. */
    record Twin(long id, long mirrorId, long time) {}

    /** Looks at once whether what a source's broken subsources read is back. If upstream does not say, they stay broken. */
    @PostExchange("/heal")
    Mono<Void> heal(@RequestBody HealRequest request);

    record HealRequest(long sourceId) {}

    /**
     * Statements to run.
     *
     * @param sql the whole text as the user sent it, into which error positions point
     * @param dryRun whether only to check the statements and list what they would change
     * @param who the caller, for the command log
     */
    record Request(String sql, boolean dryRun, Duration timeout, String who) {
        /** Leaves out the text, which may hold secrets. */
        @Override
        public String toString() {
            return "catalog request by " + who;
        }
    }

    /**
     * What a transaction answers.
     *
     * @param time when it took effect; if it changed nothing, the time of the catalog that it saw
     * @param columns the names of the columns of {@code rows}, which are all text; none unless it shows something
     */
    record Result(long time, List<String> columns, List<List<String>> rows, List<String> notices) {
        public Result {
            columns = List.copyOf(columns);
            rows = List.copyOf(rows);
            notices = List.copyOf(notices);
        }

        public Result withNotices(List<String> more) {
            return new Result(
                    time,
                    columns,
                    rows,
                    Stream.concat(notices.stream(), more.stream()).toList());
        }
    }
}
