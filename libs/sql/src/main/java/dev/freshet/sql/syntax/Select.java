package dev.freshet.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code SELECT}, up to its {@code ORDER BY}.
 *
 * @param distinct whether it has a {@code DISTINCT} with no {@code ON}
 */
public record Select(
        boolean distinct,
        List<Term> distinctOn,
        List<Item> items,
        List<FromItem> from,
        @Nullable Term where,
        Grouping grouping,
        List<NamedWindow> windows)
        implements Query.Body {
    /** One entry of the select list. */
    public record Item(Term term, @Nullable String alias) {}

    /**
     * {@code GROUP BY} and {@code HAVING}.
     *
     * @param written whether either clause is there; both may be empty all the same, as in {@code GROUP BY ()}
     * @param sets the grouping sets, with {@code ROLLUP} and {@code CUBE} spelled out; a plain list of keys is one set
     * @param distinct whether equal sets count once
     */
    public record Grouping(
            boolean written,
            List<List<Term>> sets,
            boolean distinct,
            @Nullable Term having) {
        public static final Grouping NONE = new Grouping(false, List.of(List.of()), false, null);
    }

    public record NamedWindow(String name, Window window) {}

    /** {@code SELECT * FROM from}. */
    public static Select everything(List<FromItem> from, int position) {
        List<Item> star = List.of(new Item(new Term.Star(List.of(), position), null));
        return new Select(false, List.of(), star, from, null, Grouping.NONE, List.of());
    }
}
