package dev.freshet.sql.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The choices of one query or history, and the allowance that keeps a query's result and its text small. */
final class Dice {
    private final SplittableRandom random;
    private int aliases;
    private int allowance;

    Dice(long seed) {
        random = new SplittableRandom(seed);
        allowance = 1 + random.nextInt(7);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int cases) {
        return below(cases) == 0;
    }

    <T> T any(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    @SafeVarargs
    final <T> T of(T... choices) {
        return choices[below(choices.length)];
    }

    /** The text one time in so many, and otherwise nothing. */
    String maybe(int cases, Supplier<String> text) {
        return oneIn(cases) ? text.get() : "";
    }

    <T> List<T> several(int least, int most, Supplier<T> item) {
        return Stream.generate(item).limit(least + below(most - least + 1)).toList();
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, new Random(random.nextLong()));
        return shuffled;
    }

    String alias() {
        return "x" + aliases++;
    }

    /** Whether, one time in so many, the query grows by one more part. */
    boolean grows(int cases) {
        return allowance > 0 && oneIn(cases) && allowance-- > 0;
    }

    /** The items of an ORDER BY, in this order and each in any direction. */
    String order(List<String> keys) {
        return keys.stream()
                .map(key -> key + of("", "", " DESC") + of("", "", "", " NULLS FIRST", " NULLS LAST"))
                .collect(Collectors.joining(", "));
    }
}
