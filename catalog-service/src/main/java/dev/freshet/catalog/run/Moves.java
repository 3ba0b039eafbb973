package dev.freshet.catalog.run;

import dev.freshet.catalog.transaction.Move;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.LeaveRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocated;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What {@code SET URL} does at the two addresses. Each step gives notices for the user. */
final class Moves {
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(5);

    private final IngestApi ingest;

    Moves(IngestApi ingest) {
        this.ingest = ingest;
    }

    /** Before the commit: tells of tables that the new address lacks, and refuses one that has none of them. */
    Flux<String> check(Move move) {
        return ingest.relocate(new RelocateRequest(move.to(), move.tables())).flatMapIterable(found -> {
            List<String> problems = found.tables().stream()
                    .map(Relocated::problem)
                    .filter(Objects::nonNull)
                    .toList();
            if (!problems.isEmpty() && problems.size() == move.tables().size()) {
                throw new FreshetException(
                                ErrorCode.UPSTREAM_TABLE_UNUSABLE,
                                "source \"" + move.source() + "\" could follow none of its tables at "
                                        + move.to().url() + ": " + problems.get(0))
                        .withHint("Check the name of the database.");
            }
            return problems.stream()
                    .map(problem -> "subsources will break at the new address: " + problem)
                    .toList();
        });
    }

    /** After the commit: tries once to clean the old address, which often is given up because it is down. */
    Mono<String> leave(Move move) {
        return ingest.leave(new LeaveRequest(move.from(), move.to()))
                .timeout(LEAVE_TIMEOUT)
                .then(Mono.<String>empty())
                .onErrorReturn(
                        "the upstream at " + move.from().url() + " could not be cleaned: if it is another server and"
                                + " comes back, drop what the source made there, such as a replication slot, or it will keep its log");
    }
}
