package dev.freshet.dataflow.regex;

import com.google.re2j.Matcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Steps through the matches in one text, which do not overlap. Group 0 is the whole match. */
public final class Matches {
    private final Regex regex;
    private final String text;
    private int from;
    private @Nullable Matcher current;

    Matches(Regex regex, String text, int from) {
        this.regex = regex;
        this.text = text;
        this.from = from;
    }

    /** Moves to the next match; false, from then on, if there is none. */
    public boolean next() {
        current = from > text.length() ? null : regex.find(text, from);
        if (current == null) {
            from = Integer.MAX_VALUE;
            return false;
        }
        from = end(0);
        if (start(0) == from) {
            from += from < text.length() ? Character.charCount(text.codePointAt(from)) : 1;
        }
        return true;
    }

    /** Where a group starts, or -1 if it took no part in the match or the pattern has none such. */
    public int start(int group) {
        return group > regex.groupCount() ? -1 : Objects.requireNonNull(current).start(group + 1);
    }

    public int end(int group) {
        return group > regex.groupCount() ? -1 : Objects.requireNonNull(current).end(group + 1);
    }

    public @Nullable String group(int group) {
        return start(group) < 0 ? null : text.substring(start(group), end(group));
    }

    /** Each parenthesised group, or the whole match if the pattern has none. */
    public List<@Nullable String> groups() {
        List<@Nullable String> groups = new ArrayList<>();
        for (int group = Math.min(1, regex.groupCount()); group <= regex.groupCount(); group++) {
            groups.add(group(group));
        }
        return groups;
    }
}
