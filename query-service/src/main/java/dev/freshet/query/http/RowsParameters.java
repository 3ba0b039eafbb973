package dev.freshet.query.http;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.command.Times;
import dev.freshet.query.feed.FeedRequest;
import dev.freshet.query.feed.Framing;
import dev.freshet.query.feed.Topic;
import dev.freshet.query.read.ReadOptions;
import dev.freshet.query.rows.ExportRequest;
import dev.freshet.query.rows.PageRequest;
import dev.freshet.query.rows.Selection;
import dev.freshet.service.security.Caller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.server.reactive.ServerHttpRequest;

/** The query string of the rows or the changes route: the parameters that the route knows by name, and the rest, which are filters. */
record RowsParameters(Map<String, List<String>> all, Caller caller) implements ReadFields {
    private static final String WHERE = "where";
    private static final Set<String> SHARED = Set.of(
            "select",
            WHERE,
            "keyRange",
            "consistency",
            "asOf",
            "minTime",
            "maxStalenessSeconds",
            "format",
            "timeoutSeconds");

    RowsParameters(ServerHttpRequest request) {
        this(request.getQueryParams(), Caller.of(request));
    }

    ReadOptions options() {
        return options(caller);
    }

    PageRequest page(String relation) {
        return new PageRequest(
                selection(relation, Set.of("order", "limit", "cursor")),
                text("order"),
                number("limit", Integer::valueOf),
                text("cursor"));
    }

    ExportRequest export(String relation) {
        if (text("cursor") != null) {
            throw invalid("cursor", "belongs to a page, and a stream has no pages");
        }
        return new ExportRequest(
                selection(relation, Set.of("order", "limit")), text("order"), number("limit", Long::valueOf));
    }

    /** A client that connects again repeats its first request, so the last event that it got overrides that start. */
    FeedRequest feed(String relation, Framing framing, @Nullable Long lastEvent) {
        Long after = time("after");
        if (after != null && asOf() != null) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "a feed takes asOf or after, not both")
                    .withHint("asOf starts with the rows at that time. after leaves them out.");
        }
        Long resumed = lastEvent == null ? after : lastEvent;
        return new FeedRequest(
                new Topic(selection(relation, Set.of("after", "until")), valueFormat(), framing),
                resumed == null ? options() : options().resumedAt(resumed),
                resumed != null,
                Objects.requireNonNullElse(time("until"), Long.MAX_VALUE));
    }

    private @Nullable Long time(String name) {
        String text = text(name);
        return text == null ? null : Times.parse(name, text);
    }

    private Selection selection(String relation, Set<String> named) {
        Map<String, List<String>> filters = new HashMap<>();
        all.forEach((name, values) -> {
            if (!SHARED.contains(name) && !named.contains(name)) {
                // A name with no equals sign has the value null.
                List<String> texts = new ArrayList<>(values);
                texts.replaceAll(value -> Objects.requireNonNullElse(value, ""));
                filters.put(name, texts);
            }
        });
        return Selection.of(relation, caller.grants(), text("select"), text("keyRange"), filters)
                .where(all.getOrDefault(WHERE, List.of()));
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
