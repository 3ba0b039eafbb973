package dev.freshet.columns.error;

import org.jspecify.annotations.Nullable;

/** A failure that a user may see. Its detail names the thing at fault and never holds a secret. */
public final class FreshetException extends RuntimeException {
    private final ErrorCode code;
    private final String detail;
    private final @Nullable String hint;
    private final @Nullable Integer position;

    public FreshetException(ErrorCode code, String detail) {
        this(code, detail, null, null, null);
    }

    public FreshetException(ErrorCode code, String detail, @Nullable Throwable cause) {
        this(code, detail, null, null, cause);
    }

    private FreshetException(
            ErrorCode code,
            String detail,
            @Nullable String hint,
            @Nullable Integer position,
            @Nullable Throwable cause) {
        // Only our own faults need a stack trace, and a million bad rows must not pay for one each.
        super(detail, cause, true, code.category() == ErrorCode.Category.INTERNAL);
        this.code = code;
        this.detail = detail;
        this.hint = hint;
        this.position = position;
    }

    /** A copy that says what would fix the failure. */
    public FreshetException withHint(String newHint) {
        return new FreshetException(code, detail, newHint, position, getCause());
    }

    /** A copy that points into the request's SQL, counting characters from 1 as PostgreSQL does. */
    public FreshetException at(int newPosition) {
        return new FreshetException(code, detail, hint, newPosition, getCause());
    }

    public ErrorCode code() {
        return code;
    }

    public String detail() {
        return detail;
    }

    public @Nullable String hint() {
        return hint;
    }

    public @Nullable Integer position() {
        return position;
    }
}
