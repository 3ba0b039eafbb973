package dev.freshet.query.rows;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Field;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.service.security.Grants;
import dev.freshet.sql.bind.Names;
import dev.freshet.sql.bind.Table;
import dev.freshet.sql.render.Quoting;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows and columns of a relation a request wants.
 *
 * @param candidates what {@code relation} may mean to the caller. Feeds are shared by selection, and look it up again later.
 * @param filters by column, whose name may have {@code where.} before it
 */
public record Selection(
        String relation,
        List<QualifiedName> candidates,
        String select,
        @Nullable KeyspaceRange keyRange,
        Map<String, List<String>> filters) {
    private static final String FILTER_PREFIX = "where.";
    private static final Pattern CONDITION =
            Pattern.compile("(?s)(?:\"(?<quoted>(?:[^\"\\\\]|\\\\.)++)\"|(?<plain>[^=]+))=(?<filter>.*)");

    public static Selection of(
            String relation,
            Grants grants,
            @Nullable String select,
            @Nullable String keyRange,
            Map<String, List<String>> filters) {
        return new Selection(
                relation,
                Target.candidates(relation, grants),
                select == null || select.isEmpty() ? "*" : select,
                keyRange == null ? null : KeyspaceRange.parse(keyRange),
                new TreeMap<>(filters));
    }

    /**
     * With further filters, each {@code column=operator.value}. A generated client can send these, whereas it has no way
     * to name a parameter after a column.
     */
    public Selection where(List<? extends @Nullable String> conditions) {
        if (conditions.isEmpty()) {
            return this;
        }
        Map<String, List<String>> all = new TreeMap<>(filters);
        for (String condition : conditions) {
            Matcher parts = CONDITION.matcher(Objects.requireNonNullElse(condition, ""));
            if (!parts.matches()) {
                throw new FreshetException(ErrorCode.INVALID_PARAMETER, "a value of where must be as in total=gte.10")
                        .withHint("To filter a column of that name, write where.where=.");
            }
            String column = parts.group("quoted") == null
                    ? parts.group("plain")
                    : parts.group("quoted").replaceAll("(?s)\\\\(.)", "$1");
            all.merge(
                    FILTER_PREFIX + column,
                    List.of(parts.group("filter")),
                    (earlier, later) ->
                            Stream.concat(earlier.stream(), later.stream()).toList());
        }
        return new Selection(relation, candidates, select, keyRange, all);
    }

    public Table table(Names names) {
        return Target.find(names, this).table();
    }

    /** The query for all of it, with the values written out, as a plan that is maintained needs them. */
    public String sql(Names names) {
        return sql(Target.find(names, this), Filters.withLiterals());
    }

    /** The query for all of it, whose conditions are added to {@code where}. */
    String sql(Target target, Filters where) {
        filters.forEach((name, values) -> {
            Field column =
                    target.column(name.startsWith(FILTER_PREFIX) ? name.substring(FILTER_PREFIX.length()) : name);
            values.forEach(value -> where.add(column, value));
        });
        if (keyRange != null) {
            keyRange.restrict(target.table(), where);
        }
        return "SELECT " + columns(target) + " FROM "
                + Quoting.name(target.table().name()) + where.clause();
    }

    private String columns(Target target) {
        if (select.equals("*")) {
            // To spell the columns out would name them, and an alias may skip a member for that.
            return select;
        }
        return Lists.split(select).stream()
                .flatMap(item -> item.equals("*") ? target.table().columns().stream() : Stream.of(target.column(item)))
                .map(column -> Quoting.identifier(column.name()))
                .distinct()
                .collect(Collectors.joining(", "));
    }
}
