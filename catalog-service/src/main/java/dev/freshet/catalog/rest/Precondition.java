package dev.freshet.catalog.rest;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.ObjectName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** What an object's ETag must be, or must not be. Each is {@code *} or a list of ETags, whose quotes may be left out. */
record Precondition(@Nullable String ifMatch, @Nullable String ifNoneMatch) {
    static final Precondition NONE = new Precondition(null, null);

    static Precondition of(HttpHeaders headers) {
        return new Precondition(
                joined(headers.get(HttpHeaders.IF_MATCH)), joined(headers.get(HttpHeaders.IF_NONE_MATCH)));
    }

    /** @param etag empty if the object does not exist */
    void check(ObjectName object, Optional<String> etag) {
        if (ifMatch != null && !matches(ifMatch, etag)) {
            throw new FreshetException(
                            ErrorCode.PRECONDITION_FAILED,
                            object + (etag.isEmpty() ? " does not exist" : " has changed since it was read"))
                    .withHint("Nothing was changed. Read it again, and decide anew.");
        }
        if (ifNoneMatch != null && matches(ifNoneMatch.replace("W/", ""), etag)) {
            throw new FreshetException(ErrorCode.PRECONDITION_FAILED, object + " already exists");
        }
    }

    private static boolean matches(String tags, Optional<String> etag) {
        return etag.isPresent()
                && Stream.of(tags.split(",", -1))
                        .map(String::strip)
                        .anyMatch(tag ->
                                tag.equals("*") || tag.equals(etag.get()) || tag.equals("\"" + etag.get() + "\""));
    }

    private static @Nullable String joined(@Nullable List<String> lines) {
        return lines == null ? null : String.join(",", lines);
    }
}
