package dev.freshet.sql.bind;

import dev.freshet.columns.error.FreshetException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Finds what a misspelled name was meant to be. */
public final class Suggestions {
    private static final int MAX_EDITS = 3;
    private static final int MAX_NAME_LENGTH = 128;

    private Suggestions() {}

    /** Adds a hint with the candidate whose {@code spelling} is nearest, if any is near. */
    public static <T> FreshetException suggest(
            FreshetException failure,
            String written,
            List<T> candidates,
            Function<T, String> spelling,
            Function<T, String> sql) {
        if (written.length() > MAX_NAME_LENGTH) {
            return failure;
        }
        FreshetException hinted = failure;
        int fewest = Math.min(MAX_EDITS, written.length() / 2) + 1;
        for (T candidate : candidates) {
            String name = spelling.apply(candidate);
            if (Math.abs(name.length() - written.length()) < fewest) {
                int edits = edits(written.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
                if (edits < fewest) {
                    fewest = edits;
                    hinted = failure.withHint("Did you mean " + sql.apply(candidate) + "?");
                }
            }
        }
        return hinted;
    }

    /** Levenshtein's distance, in which swapping two neighbours is also one edit. */
    private static int edits(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
