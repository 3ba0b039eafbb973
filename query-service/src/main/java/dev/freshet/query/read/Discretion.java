package dev.freshet.query.read;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.security.Grants;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/**
 * Keeps one read's failures from telling a limited reader what lies behind the names that it reads. A stored error may
 * quote any upstream value, and a wait may name any relation or source. So only failures of the reader's own query are
 * passed on. Every other keeps its code, and gets words that follow from the code alone.
 */
public final class Discretion {
    private final Grants grants;
    private final Set<Throwable> harmless = ConcurrentHashMap.newKeySet(0);

    Discretion(Grants grants) {
        this.grants = grants;
    }

    /** Marks work whose failures speak only of the query, and of the rows and names that it may read. */
    <T> Mono<T> own(Mono<T> work) {
        return grants.isLimited() ? work.doOnError(harmless::add) : work;
    }

    <T> T own(Supplier<T> work) {
        try {
            return work.get();
        } catch (FreshetException failure) {
            harmless.add(failure);
            throw failure;
        }
    }

    <T> Mono<T> screen(Mono<T> read) {
        return grants.isLimited()
                ? read.onErrorMap(failure -> !harmless.contains(failure), failure -> withhold(failure, grants))
                : read;
    }

    /** A failure that is not known to be harmless, as a caller with these grants is told of it. */
    public static Throwable withhold(Throwable failure, Grants grants) {
        if (!grants.isLimited()) {
            return failure;
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof FreshetException known) {
                return inGeneralTerms(known);
            }
        }
        return failure;
    }

    private static FreshetException inGeneralTerms(FreshetException failure) {
        ErrorCode code = failure.code();
        String detail = switch (code.category()) {
            case ROW -> "a relation cannot be read, because one of the rows behind it has an error";
            case CONFLICT -> "a relation cannot be read, because upstream has lost something that it needs";
            case NOT_FOUND -> "a relation was dropped or renamed";
            case GONE -> "a relation's history does not reach back to that time";
            case TOO_BUSY -> "the server is too busy";
            case UNAVAILABLE ->
                code == ErrorCode.NOT_READY
                        ? "a relation is not ready, or is further behind than maxStalenessSeconds allows"
                        : "something that the read needs is not available";
            case TIMEOUT -> "the read timed out";
            default -> "a relation cannot be read";
        };
        FreshetException general = new FreshetException(code, detail, failure);
        return switch (code.category()) {
            case TIMEOUT -> general.withHint("Raise timeoutSeconds to wait longer.");
            // A feed then says where to resume.
            case TOO_BUSY, UNAVAILABLE, NOT_FOUND -> general;
            default -> general.withHint("An admin who sends the same request is told the cause.");
        };
    }
}
