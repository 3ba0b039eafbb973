package dev.freshet.dataflow.regex;

import java.util.BitSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A set of characters, with the classes and the case rules of PostgreSQL's C.UTF-8 locale. */
final class Characters {
    private static final int LIMIT = Character.MAX_CODE_POINT + 1;
    private static final int LAST_WITH_CASE = 0x1FFFF;
    private static final Map<String, BitSet> CLASSES = new ConcurrentHashMap<>();

    private final BitSet members = new BitSet();
    private final boolean ignoreCase;

    Characters(boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
    }

    Characters add(int first, int last) {
        members.set(first, last + 1);
        for (int member = first; ignoreCase && member <= Math.min(last, LAST_WITH_CASE); member++) {
            members.set(Character.toLowerCase(member));
            members.set(Character.toUpperCase(member));
        }
        return this;
    }

    /** Adds a class such as {@code alpha}, or all that is outside it. */
    Characters addClass(String name, boolean complement) {
        boolean caseless = ignoreCase && (name.equals("upper") || name.equals("lower"));
        BitSet added = (BitSet) CLASSES.computeIfAbsent(caseless ? "alpha" : name, Characters::enumerate)
                .clone();
        if (complement) {
            added.flip(0, LIMIT);
        }
        members.or(added);
        return this;
    }

    Characters negate() {
        members.flip(0, LIMIT);
        return this;
    }

    boolean isWithin(String className) {
        BitSet outside = (BitSet) members.clone();
        outside.andNot(CLASSES.computeIfAbsent(className, Characters::enumerate));
        return outside.isEmpty();
    }

    /** The set in RE2's syntax. */
    String spell() {
        if (members.cardinality() == 1) {
            return spell(members.nextSetBit(0));
        }
        // No text holds U+0000. With it the set is never empty, nor a pair that RE2 would fold by its own rules.
        StringBuilder out = new StringBuilder("[\\x00");
        int first = members.nextSetBit(0);
        while (first >= 0) {
            int end = members.nextClearBit(first);
            out.append(spell(first)).append('-').append(spell(end - 1));
            first = members.nextSetBit(end);
        }
        return out.append(']').toString();
    }

    private static String spell(int character) {
        return "\\x{" + Integer.toHexString(character) + "}";
    }

    private static BitSet enumerate(String name) {
        IntPredicate test = switch (name) {
            case "alpha" -> Character::isAlphabetic;
            case "digit" -> Characters::isDigit;
            case "alnum" -> Characters::isAlphanumeric;
            case "word" -> member -> member == '_' || isAlphanumeric(member);
            case "upper" -> Character::isUpperCase;
            case "lower" -> Character::isLowerCase;
            case "space" -> Characters::isSpace;
            case "blank" -> member -> member == ' ' || member == '\t';
            case "cntrl" -> Character::isISOControl;
            case "ascii" -> member -> member < 0x80;
            case "xdigit" -> HexFormat::isHexDigit;
            case "graph" -> Characters::isVisible;
            case "print" -> member -> isVisible(member) || Character.getType(member) == Character.SPACE_SEPARATOR;
            case "punct" ->
                member -> !Character.isAlphabetic(member) && Character.getType(member) >= Character.DASH_PUNCTUATION;
            default -> throw Source.invalid("invalid character class");
        };
        BitSet members = new BitSet();
        IntStream.range(0, LIMIT).filter(test).forEach(members::set);
        return members;
    }

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    static boolean isAlphanumeric(int character) {
        return Character.isAlphabetic(character) || isDigit(character);
    }

    static boolean isSpace(int character) {
        return Character.isSpaceChar(character) || (character >= '\t' && character <= '\r') || character == 0x85;
    }

    private static boolean isVisible(int character) {
        return Character.isDefined(character) && !Character.isISOControl(character) && !isSpace(character);
    }
}
