package dev.freshet.model.catalog;

import dev.freshet.model.command.Durations;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How far back a relation can be read, unless a hold keeps more or {@code COMPACT} has left less. */
public record Retention(long micros) {
    /** Whatever the server's setting is. */
    public static final Retention DEFAULT = new Retention(-1);

    public static final Retention FOREVER = new Retention(Long.MAX_VALUE);
    public static final String FORMS = "'forever', 'default' or " + Durations.FORMS;

    /** Empty unless the text is one of the {@link #FORMS}. */
    public static Optional<Retention> parse(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "default" -> Optional.of(DEFAULT);
            case "forever" -> Optional.of(FOREVER);
            default -> Durations.parse(text).map(length -> new Retention(TimeUnit.MICROSECONDS.convert(length)));
        };
    }

    /** As a definition gives it: not at all, if it is the default. */
    public @Nullable Retention stated() {
        return equals(DEFAULT) ? null : this;
    }

    /** The text that parses back to it. */
    @Override
    public String toString() {
        if (equals(DEFAULT)) {
            return "default";
        }
        return equals(FOREVER) ? "forever" : Durations.format(Duration.of(micros, ChronoUnit.MICROS));
    }
}
