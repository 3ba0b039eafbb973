package dev.freshet.client;

import static java.util.Objects.requireNonNull;

import dev.freshet.client.api.RelationsApi;
import dev.freshet.client.api.RelationsApi.FollowChangesRequest;
import dev.freshet.client.model.FeedLine;
import dev.freshet.client.model.Problem;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SynchronousSink;
import reactor.util.retry.Retry;

/** One subscriber's feed, over as many connections as it takes. */
final class Feed {
    private static final Set<Integer> PASSING_STATUSES = Set.of(429, 502, 503, 504);
    private static final int TOKEN_EXPIRED = 401;
    private static final int MOST_RETRIES = 12;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    private final RelationsApi relations;
    private final FollowChangesRequest request;
    private List<Update.Change> changes = new ArrayList<>();
    /** The latest columns line, or null if no line has come yet. */
    private @Nullable FeedLine heading;
    /** The time of the last update. */
    private @Nullable Long reached;

    Feed(RelationsApi relations, FollowChangesRequest request) {
        this.relations = relations;
        this.request = request;
    }

    Flux<Update> updates() {
        long until = Objects.requireNonNullElse(request.until(), Long.MAX_VALUE);
        return Flux.defer(this::connect)
                .handle(this::take)
                .concatWith(Mono.error(() -> new IOException("the server ended the feed")))
                .retryWhen(Retry.backoff(MOST_RETRIES, FIRST_PAUSE)
                        .maxBackoff(LONGEST_PAUSE)
                        .transientErrors(true)
                        // A feed that never began most likely has the wrong address.
                        .filter(failure -> heading != null && mayPass(failure))
                        .onRetryExhaustedThrow((policy, last) -> last.failure()))
                .takeUntil(update -> update.time() >= until);
    }

    private Flux<FeedLine> connect() {
        changes = new ArrayList<>();
        boolean first = reached == null;
        return relations.followChanges(
                request.name(),
                first ? request.after() : reached,
                first ? request.asOf() : null,
                request.consistency(),
                request.format(),
                request.keyRange(),
                request.maxStalenessSeconds(),
                request.minTime(),
                request.select(),
                request.timeoutSeconds(),
                request.until(),
                request.where(),
                first ? request.lastEventID() : null);
    }

    private void take(FeedLine line, SynchronousSink<Update> updates) {
        switch (line.getType()) {
            case COLUMNS -> heading = line;
            case CHANGE ->
                changes.add(new Update.Change(requireNonNull(line.getDiff()), requireNonNull(line.getRow())));
            case PROGRESS -> {
                FeedLine shape = requireNonNull(heading);
                reached = requireNonNull(line.getTime());
                updates.next(new Update(
                        reached, requireNonNull(shape.getColumns()), requireNonNull(shape.getKey()), changes));
                changes = new ArrayList<>();
            }
            case ERROR -> {
                Problem problem = requireNonNull(line.getProblem());
                if (problem.getStatus() == TOKEN_EXPIRED) {
                    // The next connection may have a new token.
                    updates.complete();
                } else {
                    updates.error(new ProblemException(problem));
                }
            }
            case UNKNOWN_DEFAULT_OPEN_API -> {}
        }
    }

    private static boolean mayPass(Throwable failure) {
        if (failure instanceof ProblemException explained) {
            return PASSING_STATUSES.contains(explained.problem().getStatus());
        }
        if (failure instanceof WebClientResponseException answered) {
            // A body that breaks off is reported under the status that it began with.
            return answered.getStatusCode().is2xxSuccessful()
                    || PASSING_STATUSES.contains(answered.getStatusCode().value());
        }
        return failure instanceof WebClientRequestException || failure instanceof IOException;
    }
}
