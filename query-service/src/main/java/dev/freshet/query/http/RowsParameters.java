package dev.freshet.query.http;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.query.rows.PageRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows route's query string: the parameters that it knows by name, and the rest, which are filters. */
record RowsParameters(Map<String, List<String>> all) implements ReadFields {
    private static final Set<String> NAMED = Set.of(
            "select",
            "order",
            "limit",
            "cursor",
            "keyRange",
            "consistency",
            "asOf",
            "minTime",
            "maxStalenessSeconds",
            "format",
            "timeoutSeconds");

    PageRequest page(String relation) {
        Map<String, List<String>> filters = new HashMap<>();
        all.forEach((name, values) -> {
            if (!NAMED.contains(name)) {
                // A name with no equals sign has the value null.
                filters.put(
                        name,
                        values.stream()
                                .map(value -> Objects.requireNonNullElse(value, ""))
                                .toList());
            }
        });
        return new PageRequest(
                relation,
                text("select"),
                text("order"),
                number("limit", Integer::valueOf),
                text("cursor"),
                text("keyRange"),
                filters);
    }

    @Override
    public @Nullable String consistency() {
        return text("consistency");
    }

    @Override
    public @Nullable String asOf() {
        return text("asOf");
    }

    @Override
    public @Nullable String minTime() {
        return text("minTime");
    }

    @Override
    public @Nullable Double maxStalenessSeconds() {
        return number("maxStalenessSeconds", Double::valueOf);
    }

    @Override
    public @Nullable String format() {
        return text("format");
    }

    @Override
    public @Nullable Double timeoutSeconds() {
        return number("timeoutSeconds", Double::valueOf);
    }

    private @Nullable String text(String name) {
        List<String> values = all.get(name);
        if (values != null && values.size() > 1) {
            throw invalid(name, "is given more than once");
        }
        return values == null ? null : Objects.requireNonNullElse(values.get(0), "");
    }

    private <T> @Nullable T number(String name, Function<String, T> parser) {
        String text = text(name);
        try {
            return text == null ? null : parser.apply(text);
        } catch (NumberFormatException malformed) {
            throw invalid(name, "is not a number that it takes");
        }
    }

    private static FreshetException invalid(String name, String reason) {
        return new FreshetException(ErrorCode.INVALID_PARAMETER, "the value of " + name + " " + reason)
                .withHint("To filter a column of that name, write where." + name + "=.");
    }
}
