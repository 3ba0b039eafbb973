package dev.freshet.service.settings;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.util.unit.DataSize;

/** A setting that cannot be read as its type. */
public final class BadValue {
    private BadValue() {}

    /** The value may hold a password, so neither it nor the cause that quotes it is passed on. */
    public static FreshetException explain(BindException binding) {
        FreshetException refusal = new FreshetException(
                ErrorCode.INVALID_PARAMETER, "the value of " + binding.getName() + " is not valid");
        return binding.getTarget().getType().resolve() == DataSize.class
                ? refusal.withHint("Write a size as a whole number and MB, GB or TB in capitals, such as 2GB.")
                : refusal;
    }
}
