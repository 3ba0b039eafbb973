package dev.freshet.ingest.mysql.history;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A cursor over tokens, which steps over a group as one. A phrase is keywords or symbols with spaces between them. */
final class Words {
    private final List<Token> tokens;
    private int at;

    Words(List<Token> tokens) {
        this.tokens = tokens;
    }

    boolean isEmpty() {
        return at == tokens.size();
    }

    List<Token> rest() {
        return tokens.subList(at, tokens.size());
    }

    boolean startsWith(String... phrases) {
        return Arrays.stream(phrases).anyMatch(phrase -> lengthAt(at, phrase) > 0);
    }

    boolean contains(String... phrases) {
        return Arrays.stream(phrases).anyMatch(phrase -> find(phrase) >= 0);
    }

    /** Steps over the first of some phrases that comes next, if any does. */
    boolean take(String... phrases) {
        for (String phrase : phrases) {
            int length = lengthAt(at, phrase);
            if (length > 0) {
                at += length;
                return true;
            }
        }
        return false;
    }

    /** Steps past the next place that has a phrase, if any has. */
    boolean skipPast(String phrase) {
        int found = find(phrase);
        at = Math.max(at, found);
        return found >= 0 && take(phrase);
    }

    /** What is left, up to a phrase or the end. */
    Words before(String phrase) {
        int found = find(phrase);
        return new Words(found < 0 ? rest() : tokens.subList(at, found));
    }

    /** What is left, split at its commas. */
    List<Words> items() {
        List<Words> items = new ArrayList<>();
        Words rest = new Words(rest());
        do {
            items.add(rest.before(","));
        } while (rest.skipPast(","));
        return items;
    }

    /** Steps over the group that comes next, and gives its contents. They are empty if none does. */
    Words group() {
        return new Words(startsWith("(") ? tokens.get(at++).inner() : List.of());
    }

    String name() {
        if (isEmpty() || !tokens.get(at).isName()) {
            throw notUnderstood();
        }
        return tokens.get(at++).text();
    }

    /** A table's name, and any limit on the wait for its lock. */
    TableName table(String defaultSchema) {
        String first = name();
        TableName table = take(".") ? new TableName(first, name()) : new TableName(defaultSchema, first);
        if (take("WAIT")) {
            name();
        }
        take("NOWAIT");
        return table;
    }

    /** Names the statement or clause by its first keywords, which hold no data. */
    Unfollowable notUnderstood() {
        String start = tokens.stream()
                .takeWhile(token -> token.kind() == Token.Kind.WORD)
                .limit(3)
                .map(Token::text)
                .collect(Collectors.joining(" "));
        return new Unfollowable(
                "\"" + start + " ...\" may have changed its rows in a way that the binlog does not show");
    }

    private int find(String phrase) {
        return IntStream.range(at, tokens.size())
                .filter(index -> lengthAt(index, phrase) > 0)
                .findFirst()
                .orElse(-1);
    }

    private int lengthAt(int start, String phrase) {
        String[] words = phrase.split(" ", -1);
        boolean matches = start + words.length <= tokens.size()
                && IntStream.range(0, words.length)
                        .allMatch(index -> tokens.get(start + index).is(words[index]));
        return matches ? words.length : 0;
    }
}
