package dev.freshet.query.http;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.service.limits.Quota;
import dev.freshet.service.work.Workers;
import dev.freshet.sql.parse.Statements;
import reactor.core.publisher.Mono;

/** Bounds the long SQL that is handled at once, since its trees and plans take hundreds of times the heap of its text. */
final class LongSql {
    private static final int SHORT_CHARACTERS = 4 << 10;
    private static final long MOST_TOKENS = Runtime.getRuntime().maxMemory() / 2_048;

    private final Workers workers;
    private final Quota tokens = new Quota(
            MOST_TOKENS, "too much long SQL is already under way", "Try again shortly, or pass values as parameters.");

    LongSql(Workers workers) {
        this.workers = workers;
    }

    Mono<Void> admit(String sql, Mono<Void> request) {
        if (sql.length() <= SHORT_CHARACTERS) {
            return request;
        }
        return workers.call(() -> Statements.countTokens(sql))
                .flatMap(count -> tokens.share(share -> {
                    if (count > MOST_TOKENS) {
                        throw new FreshetException(
                                        ErrorCode.TOO_LARGE,
                                        "the SQL has " + count
                                                + " words, values and symbols, and this server's heap allows "
                                                + MOST_TOKENS)
                                .withHint("Pass a long list as one array parameter, or give the server a larger heap.");
                    }
                    share.resize(count);
                    return request;
                }));
    }
}
