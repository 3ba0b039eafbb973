package dev.freshet.columns.error;

import java.util.Locale;

/** Why something failed. {@link #wireName()} is what clients see and what stored row errors hold: never rename one. */
public enum ErrorCode {
    SYNTAX_ERROR(Category.BAD_REQUEST),
    UNSUPPORTED(Category.BAD_REQUEST),
    UNKNOWN_NAME(Category.BAD_REQUEST),
    AMBIGUOUS_NAME(Category.BAD_REQUEST),
    TYPE_MISMATCH(Category.BAD_REQUEST),
    INVALID_STATEMENT(Category.BAD_REQUEST),
    INVALID_PARAMETER(Category.BAD_REQUEST),
    UPSTREAM_UNREACHABLE(Category.BAD_REQUEST),
    UPSTREAM_AUTHENTICATION(Category.BAD_REQUEST),
    UPSTREAM_CONFIGURATION(Category.BAD_REQUEST),
    UPSTREAM_PRIVILEGE(Category.BAD_REQUEST),
    UPSTREAM_TABLE_UNUSABLE(Category.BAD_REQUEST),
    MALFORMED_REQUEST(Category.BAD_REQUEST),
    UNAUTHENTICATED(Category.UNAUTHENTICATED),
    FORBIDDEN(Category.FORBIDDEN),
    NOT_FOUND(Category.NOT_FOUND),
    METHOD_NOT_ALLOWED(Category.METHOD_NOT_ALLOWED),
    NOT_ACCEPTABLE(Category.NOT_ACCEPTABLE),
    UNSUPPORTED_MEDIA_TYPE(Category.UNSUPPORTED_MEDIA_TYPE),
    NAME_TAKEN(Category.CONFLICT),
    HAS_DEPENDENTS(Category.CONFLICT),
    CYCLE(Category.CONFLICT),
    HELD(Category.CONFLICT),
    UPSTREAM_CHANGED(Category.CONFLICT),
    PRECONDITION_FAILED(Category.PRECONDITION_FAILED),
    COMPACTED(Category.GONE),
    TOO_LARGE(Category.TOO_LARGE),
    TOO_BUSY(Category.TOO_BUSY),
    TOO_SLOW(Category.TOO_BUSY),
    INVALID_VALUE(Category.ROW),
    OUT_OF_RANGE(Category.ROW),
    DIVISION_BY_ZERO(Category.ROW),
    CARDINALITY_VIOLATION(Category.ROW),
    ITERATION_LIMIT(Category.ROW),
    PLUGIN_FAILED(Category.ROW),
    NOT_READY(Category.UNAVAILABLE),
    STORE_UNAVAILABLE(Category.UNAVAILABLE),
    SERVICE_UNAVAILABLE(Category.UNAVAILABLE),
    PLUGIN_UNAVAILABLE(Category.UNAVAILABLE),
    FLINK_UNAVAILABLE(Category.UNAVAILABLE),
    TIMEOUT(Category.TIMEOUT),
    DAMAGED_DATA(Category.INTERNAL),
    SECRET_UNREADABLE(Category.INTERNAL),
    INTERNAL(Category.INTERNAL);

    /** What a caller can do about a failure. Each category is one HTTP status. */
    public enum Category {
        BAD_REQUEST,
        UNAUTHENTICATED,
        FORBIDDEN,
        NOT_FOUND,
        METHOD_NOT_ALLOWED,
        NOT_ACCEPTABLE,
        UNSUPPORTED_MEDIA_TYPE,
        CONFLICT,
        GONE,
        PRECONDITION_FAILED,
        TOO_LARGE,
        TOO_BUSY,
        /** Caused by one row's values; it ends when that row is mended. */
        ROW,
        UNAVAILABLE,
        TIMEOUT,
        INTERNAL
    }

    private final Category category;

    ErrorCode(Category category) {
        this.category = category;
    }

    public Category category() {
        return category;
    }

    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A code that this version does not know, sent or stored by a later one, reads as {@link #INTERNAL}. */
    public static ErrorCode fromWireName(String wireName) {
        for (ErrorCode code : values()) {
            if (code.wireName().equals(wireName)) {
                return code;
            }
        }
        return INTERNAL;
    }
}
