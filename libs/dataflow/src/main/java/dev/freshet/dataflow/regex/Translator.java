package dev.freshet.dataflow.regex;

import dev.freshet.columns.error.FreshetException;

/** Reads one of PostgreSQL's advanced regular expressions, and writes it in RE2's syntax. */
final class Translator {
    private static final int UNBOUNDED = Integer.MAX_VALUE;
    private static final int MAX_REPEATS = 255;
    private static final String WORD_EDGE = "\\b";
    private static final int MAX_DEPTH = 100;

    /** RE2 writes counted repeats out, and follows empty steps by recursion. */
    private static final int MAX_STEPS = 4000;

    private static final int MAX_SPELLING = 1 << 20;

    /** Which of the matches that start at one place a part wants. */
    enum Preference {
        NONE,
        LONGEST,
        SHORTEST
    }

    /**
     * A translated part of a pattern.
     *
     * @param steps about how many instructions it compiles to
     * @param inWord whether it matches only word characters, and at least one
     */
    record Part(String spelling, Preference preference, int steps, boolean inWord) {
        Part {
            if (steps > MAX_STEPS || spelling.length() > MAX_SPELLING) {
                throw tooComplex();
            }
        }

        Part(String spelling) {
            this(spelling, Preference.NONE, 1, false);
        }

        /** The spelling with no quantifier greedy, which matches the same texts. Only a quantifier has a comma. */
        String reluctantSpelling() {
            return spelling.replaceAll("(,\\d*})\\??", "$1?");
        }

        Part then(Part next) {
            Preference first = preference == Preference.NONE ? next.preference : preference;
            boolean bothInWord = (inWord || spelling.isEmpty() || spelling.equals(WORD_EDGE)) && next.inWord;
            return new Part(spelling + next.spelling, first, steps + next.steps, bothInWord);
        }
    }

    private final Source source;
    private final RegexFlags flags;
    private int depth;

    private Translator(Source source, RegexFlags flags) {
        this.source = source;
        this.flags = flags;
    }

    static Part translate(String pattern, RegexFlags given) {
        Source source = new Source(pattern);
        Translator translator = new Translator(source, leadingOptions(source, given));
        Part whole = switch (translator.flags.syntax()) {
            case 'b', 'e' -> throw Source.unsupported("the option " + translator.flags.syntax());
            case 'q' -> translator.branch();
            default -> translator.alternatives();
        };
        if (source.peek() != Source.END) {
            throw Source.invalid("parentheses () not balanced");
        }
        return whole;
    }

    private static RegexFlags leadingOptions(Source source, RegexFlags given) {
        if (given.syntax() == 'q' || source.accept("***=")) {
            return given.with("q");
        }
        source.accept("***:");
        if (!Character.isLetter(source.peek(2)) || !source.accept("(?")) {
            return given;
        }
        String letters = source.takeUntil(")", "invalid embedded option");
        if (letters.contains("g")) {
            throw Source.invalid("invalid embedded option");
        }
        return given.with(letters);
    }

    private Part alternatives() {
        Part all = branch();
        while (source.accept("|")) {
            Part next = branch();
            all = new Part(
                    all.spelling() + "|" + next.spelling(),
                    Preference.LONGEST,
                    all.steps() + next.steps() + 1,
                    all.inWord() && next.inWord());
        }
        return all;
    }

    private Part branch() {
        Part all = new Part("");
        Part last = all;
        while (continuesBranch()) {
            last = flags.syntax() == 'q' ? literal(source.take()) : piece(last);
            all = all.then(last);
        }
        return all;
    }

    private boolean continuesBranch() {
        if (flags.syntax() == 'q') {
            return source.peek() != Source.END;
        }
        skipComments();
        return source.peek() != Source.END && source.peek() != '|' && source.peek() != ')';
    }

    private Part piece(Part before) {
        if (source.accept("^")) {
            return new Part(flags.anchorsAtNewline() ? "(?m:^)" : "\\A");
        } else if (source.accept("$")) {
            return new Part(flags.anchorsAtNewline() ? "(?m:$)" : "\\z");
        } else if (source.accept("\\A")) {
            return new Part("\\A");
        } else if (source.accept("\\Z")) {
            return new Part("\\z");
        } else if (source.accept("\\y")) {
            return new Part(WORD_EDGE);
        } else if (source.accept("\\Y")) {
            return new Part("\\B");
        } else if (source.accept("\\m") || source.accept("[[:<:]]")) {
            Part next = continuesBranch() ? quantified(atom()) : new Part("");
            return wordEdge("\\m", next.inWord(), new Part(WORD_EDGE).then(next));
        } else if (source.accept("\\M") || source.accept("[[:>:]]")) {
            return wordEdge("\\M", before.inWord(), new Part(WORD_EDGE));
        }
        return quantified(atom());
    }

    /** RE2 cannot tell a word's start from its end, so the neighbouring part must. */
    private static Part wordEdge(String name, boolean besideWord, Part translated) {
        if (!besideWord) {
            throw Source.unsupported(name + " beside anything but word characters")
                    .withHint("Use \\y, which matches at either end of a word.");
        }
        return translated;
    }

    private Part atom() {
        Characters set = new Characters(flags.ignoreCase());
        if (startsQuantifier()) {
            throw Source.invalid("quantifier operand invalid");
        } else if (source.accept("(")) {
            return group();
        } else if (source.accept("[")) {
            return one(source.bracket(flags));
        } else if (source.accept(".")) {
            return one((flags.stopsAtNewline() ? set.add('\n', '\n') : set).negate());
        }
        return source.acceptClassEscape(set) ? one(set) : literal(source.character());
    }

    private Part literal(int character) {
        return one(new Characters(flags.ignoreCase()).add(character, character));
    }

    private Part one(Characters set) {
        return new Part(set.spell(), Preference.NONE, 1, set.isWithin("word"));
    }

    private Part group() {
        if (source.accept("?=") || source.accept("?!")) {
            throw Source.unsupported("lookahead");
        } else if (source.accept("?<=") || source.accept("?<!")) {
            throw Source.unsupported("lookbehind");
        } else if (++depth > MAX_DEPTH) {
            throw tooComplex();
        }
        String opener = source.accept("?:") ? "(?:" : "(";
        Part inner = alternatives();
        if (!source.accept(")")) {
            throw Source.invalid("parentheses () not balanced");
        }
        depth--;
        return new Part(opener + inner.spelling() + ")", inner.preference(), inner.steps() + 2, inner.inWord());
    }

    private boolean startsQuantifier() {
        return "*+?".indexOf(source.peek()) >= 0 || (source.peek() == '{' && Characters.isDigit(source.peek(1)));
    }

    private Part quantified(Part atom) {
        skipComments();
        if (!startsQuantifier()) {
            return atom;
        }
        int kind = source.take();
        int least = kind == '{' ? count() : kind == '+' ? 1 : 0;
        int most = kind == '?' ? 1 : UNBOUNDED;
        boolean exact = kind == '{' && !source.accept(",");
        if (kind == '{') {
            most = exact ? least : Characters.isDigit(source.peek()) ? count() : UNBOUNDED;
            if (most < least || !source.accept("}")) {
                throw Source.invalid("invalid repetition count(s)");
            }
        }
        boolean shortest = source.accept("?");
        Preference own = shortest ? Preference.SHORTEST : Preference.LONGEST;
        // {1,1}? is how a pattern asks for a whole group to be as short as it can.
        String repeated = shortest && !exact && least == most ? atom.reluctantSpelling() : atom.spelling();
        return new Part(
                repeated + "{" + least + "," + (most == UNBOUNDED ? "" : Integer.toString(most))
                        + (shortest ? "}?" : "}"),
                most == 0 ? Preference.NONE : exact ? atom.preference() : own,
                Math.max(1, most == UNBOUNDED ? least : most) * (atom.steps() + 1),
                atom.inWord() && least > 0);
    }

    private int count() {
        int count = source.number(10, 1, Integer.MAX_VALUE, "invalid repetition count(s)");
        if (count > MAX_REPEATS) {
            throw Source.invalid("invalid repetition count(s)");
        }
        return count;
    }

    private void skipComments() {
        while (true) {
            if (source.accept("(?#")) {
                skipPast(')');
            } else if (flags.expanded() && source.accept("#")) {
                skipPast('\n');
            } else if (flags.expanded() && Characters.isSpace(source.peek())) {
                source.take();
            } else {
                return;
            }
        }
    }

    private void skipPast(char closer) {
        int taken;
        do {
            taken = source.take();
        } while (taken != closer && taken != Source.END);
    }

    private static FreshetException tooComplex() {
        return Source.invalid("regular expression is too complex");
    }
}
