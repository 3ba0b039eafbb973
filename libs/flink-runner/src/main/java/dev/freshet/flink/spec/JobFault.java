package dev.freshet.flink.spec;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.Optional;
import java.util.regex.Pattern;

/** A failure that is meant for the view's readers. Flink reports only stack traces, so the message carries it whole. */
public final class JobFault extends RuntimeException {
    private static final Pattern LINE =
            Pattern.compile("JobFault: \\[(\\w+)] (.*?)(?: Hint: (.*))?$", Pattern.MULTILINE);

    public JobFault(FreshetException failure) {
        super(
                ("[" + failure.code().wireName() + "] " + failure.detail()
                                + (failure.hint() == null ? "" : " Hint: " + failure.hint()))
                        .replaceAll("\\R", " "),
                failure);
    }

    /** The failure that a stack trace holds, if it is of this kind. */
    public static Optional<FreshetException> in(String stackTrace) {
        return LINE.matcher(stackTrace).results().findFirst().map(line -> {
            FreshetException failure = new FreshetException(ErrorCode.fromWireName(line.group(1)), line.group(2));
            return line.group(3) == null ? failure : failure.withHint(line.group(3));
        });
    }
}
