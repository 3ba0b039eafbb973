package dev.freshet.service.security;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.QualifiedName;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that a caller may read. A grant is on a name, whatever that means now or later. */
public final class Grants {
    /** So that they fit in the header that carries them to a service. */
    private static final int MOST_BYTES = 8_000;

    private static final String NAME = "(\"(?:[^\"]++|\"\")++\"|[^\".*,\\s]++)";
    private static final Pattern GRANT = Pattern.compile(NAME + "(?:\\.(?:(\\*)|" + NAME + "))?");

    /** These show a reader only what the reader may read, so they need no grant. */
    private static final Set<String> SELF_FILTERING = Set.of("relations", "columns", "aliases", "dependencies");

    public static final Grants ALL = parse("all", List.of("*"));
    static final Grants NONE = parse("none", List.of());

    private final List<String> written;
    private final boolean limited;
    private final Set<String> schemas;
    private final Set<QualifiedName> relations;

    private Grants(List<String> written, Set<String> schemas, Set<QualifiedName> relations) {
        this.written = written;
        this.limited = !written.contains("*");
        this.schemas = schemas;
        this.relations = relations;
    }

    /**
     * Reads {@code *}, {@code schema.*}, {@code schema.relation} and {@code relation}. Letter case counts, and a name
     * may be in double quotes.
     *
     * @param origin where they are written, for a failure
     */
    public static Grants parse(String origin, List<String> grants) {
        List<String> written =
                grants.stream().map(String::strip).distinct().sorted().toList();
        if (String.join(",", written).getBytes(StandardCharsets.UTF_8).length > MOST_BYTES) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, origin + " is longer than " + MOST_BYTES + " bytes")
                    .withHint("Grant whole schemas, as in sales.*.");
        }
        Set<String> schemas = new HashSet<>();
        Set<QualifiedName> relations = new HashSet<>();
        for (String grant : written) {
            if (grant.equals("*")) {
                continue;
            }
            Matcher parts = GRANT.matcher(grant);
            if (!parts.matches()) {
                throw new FreshetException(
                        ErrorCode.INVALID_PARAMETER,
                        origin + " must list relation, schema.relation, schema.* or *, and not " + grant);
            }
            String first = unquote(parts.group(1));
            if (parts.group(2) != null) {
                schemas.add(first);
            } else if (parts.group(3) != null) {
                relations.add(new QualifiedName(first, unquote(parts.group(3))));
            } else {
                relations.add(new QualifiedName(QualifiedName.DEFAULT_SCHEMA, first));
            }
        }
        return new Grants(written, schemas, relations);
    }

    /** Whether there is any name that they do not cover. */
    public boolean isLimited() {
        return limited;
    }

    public boolean covers(QualifiedName name) {
        return !limited
                || schemas.contains(name.schema())
                || relations.contains(name)
                || (name.schema().equals(QualifiedName.SYSTEM_SCHEMA) && SELF_FILTERING.contains(name.name()));
    }

    /** The refusal of a name that they do not cover. It is the same whether or not anything has that name. */
    public static FreshetException refusal(String name) {
        return new FreshetException(ErrorCode.FORBIDDEN, "this token may not read \"" + name + "\"")
                .withHint("freshet.relations lists what it may read.");
    }

    /** As {@link #parse} takes them. */
    public List<String> written() {
        return written;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grants that && written.equals(that.written);
    }

    @Override
    public int hashCode() {
        return written.hashCode();
    }

    @Override
    public String toString() {
        return written.toString();
    }

    private static String unquote(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }
}
