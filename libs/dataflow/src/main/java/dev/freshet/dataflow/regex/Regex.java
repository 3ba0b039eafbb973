package dev.freshet.dataflow.regex;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.nio.CharBuffer;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A compiled pattern. Positions count UTF-16 units from 0. */
public final class Regex {
    /**
     * RE2 cannot look for the shortest match, so one is found and then shortened. A cut text keeps one character more
     * than the match may use, so that {@code $} and the edges of words mean what they did.
     *
     * @param beforeAny matches whatever at least one character follows
     * @param beforeLast matches up to the text's last character
     * @param toEnd matches up to the text's end
     */
    private record Shortening(Pattern beforeAny, Pattern beforeLast, Pattern toEnd) {}

    /** Its first group is the whole match, as is that of the other patterns. */
    private final Pattern first;

    private final @Nullable Shortening shortening;

    private Regex(Pattern first, @Nullable Shortening shortening) {
        this.first = first;
        this.shortening = shortening;
    }

    /** Fails as {@code INVALID_VALUE} where PostgreSQL would, and as {@code UNSUPPORTED} for what RE2 lacks. */
    public static Regex compile(String pattern, RegexFlags flags) {
        Translator.Part part = Translator.translate(pattern, flags);
        String whole = "(" + part.spelling() + ")";
        if (part.preference() != Translator.Preference.SHORTEST) {
            return new Regex(Pattern.compile(whole, Pattern.LONGEST_MATCH), null);
        }
        String reluctant = "(" + part.reluctantSpelling() + ")";
        return new Regex(
                Pattern.compile(reluctant),
                new Shortening(
                        Pattern.compile(reluctant + "(?s:.)"),
                        Pattern.compile(whole + "(?s:.)\\z"),
                        Pattern.compile(whole + "\\z")));
    }

    public int groupCount() {
        return first.groupCount() - 1;
    }

    public boolean occursIn(String text) {
        return first.matcher(text).find();
    }

    /** The matches that start at {@code from} or later. */
    public Matches search(String text, int from) {
        return new Matches(this, text, from);
    }

    /** What lies between the matches. An empty match at either end, or right after another match, divides nothing. */
    public Iterator<String> split(String text) {
        Matches matches = search(text, 0);
        return new Iterator<>() {
            private int from;

            @Override
            public boolean hasNext() {
                return from >= 0;
            }

            @Override
            public String next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                int start = from;
                while (matches.next()) {
                    if (matches.start(0) < text.length() && matches.end(0) > start) {
                        from = matches.end(0);
                        return text.substring(start, matches.start(0));
                    }
                }
                from = -1;
                return text.substring(start);
            }
        };
    }

    /** The match that PostgreSQL would choose, if there is any. */
    @Nullable
    Matcher find(String text, int from) {
        Matcher found = first.matcher(text);
        if (!found.find(from)) {
            return null;
        } else if (shortening == null) {
            return found;
        }
        int start = found.start();
        int end = found.end();
        while (end > start) {
            Matcher shorter = shortening.beforeAny().matcher(CharBuffer.wrap(text, 0, end));
            if (!shorter.find(start) || shorter.start() != start) {
                break;
            }
            end = shorter.end(1);
        }
        Matcher exact = end == text.length()
                ? shortening.toEnd().matcher(text)
                : shortening.beforeLast().matcher(CharBuffer.wrap(text, 0, text.offsetByCodePoints(end, 1)));
        return exact.find(start) ? exact : null;
    }
}
