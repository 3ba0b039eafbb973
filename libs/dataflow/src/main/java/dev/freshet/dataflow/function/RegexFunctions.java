package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BOOLEAN;
import static dev.freshet.dataflow.function.Slots.CHAR;
import static dev.freshet.dataflow.function.Slots.INTEGER;
import static dev.freshet.dataflow.function.Slots.TEXT;
import static dev.freshet.dataflow.function.Slots.TEXTS;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.dataflow.regex.Matches;
import dev.freshet.dataflow.regex.Regex;
import dev.freshet.dataflow.regex.RegexFlags;
import dev.freshet.dataflow.regex.Similar;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matching by regular expressions, and by SIMILAR TO, which is rewritten to them. */
final class RegexFunctions {
    private static final int PATTERN = 1;
    private static final int CACHED_PATTERNS = 32;
    private static final ArrayForm TEXT_ARRAY = new ArrayForm(Type.arrayOf(Type.TEXT));

    /** The patterns that one call has used lately. */
    private final Map<List<Object>, Regex> compiled = new LinkedHashMap<>(CACHED_PATTERNS, 1, true);

    /** Where the call has its flags, or -1. */
    private final int flagsArgument;

    private RegexFunctions(int flagsArgument) {
        this.flagsArgument = flagsArgument;
    }

    static void define(Library library) {
        operator(library.define("~", "Whether the text has a match of the regular expression."), "", true);
        operator(library.define("!~", "Whether the text has no match of the regular expression."), "", false);
        operator(library.define("~*", "Whether the text has a match, ignoring case."), "i", true);
        operator(library.define("!~*", "Whether the text has no match, ignoring case."), "i", false);
        forms(
                library.define("regexp_like", "Whether the text has a match of the pattern, with optional flags."),
                2,
                List.of(TEXT, TEXT, TEXT),
                BOOLEAN,
                call -> Kernels.toBoolean(row ->
                        call.regex(row, call.flags(row).once("regexp_like")).occursIn(row.copyString(0))));
        forms(
                library.define(
                        "regexp_match", "The groups of the first match, or the whole match if the pattern has none."),
                2,
                List.of(TEXT, TEXT, TEXT),
                TEXTS,
                call -> Kernels.toBytes(call::firstGroups));
        forms(
                library.define("regexp_split_to_array", "The parts between the matches."),
                2,
                List.of(TEXT, TEXT, TEXT),
                TEXTS,
                call -> Kernels.toBytes(call::split));
        forms(
                library.define("regexp_count", "The number of matches: text, pattern, start, flags."),
                2,
                List.of(TEXT, TEXT, INTEGER, TEXT),
                INTEGER,
                call -> Kernels.toLong(call::count));
        forms(
                library.define(
                        "regexp_instr",
                        "Where a match is, or 0: text, pattern, start, which match, 1 for its end, flags, group."),
                2,
                List.of(TEXT, TEXT, INTEGER, INTEGER, INTEGER, TEXT, INTEGER),
                INTEGER,
                call -> Kernels.toLong(call::locate));
        forms(
                library.define(
                        "regexp_substr", "The text of a match: text, pattern, start, which match, flags, group."),
                2,
                List.of(TEXT, TEXT, INTEGER, INTEGER, TEXT, INTEGER),
                TEXT,
                call -> Kernels.toBytes(call::excerpt));
        Library.Forms replace = library.define(
                "regexp_replace",
                "Replaces the first match, or all with the flag g: text, pattern, replacement, start, which match, flags.");
        forms(
                replace,
                3,
                List.of(TEXT, TEXT, TEXT, INTEGER, INTEGER, TEXT),
                TEXT,
                call -> Kernels.toBytes(call::replace));
        forms(replace, 4, List.of(TEXT, TEXT, TEXT, TEXT), TEXT, call -> Kernels.toBytes(call::replace));
        forms(
                library.define("substring", "The first match of a regular expression, or of its first group."),
                2,
                List.of(TEXT, TEXT),
                TEXT,
                call -> Kernels.toBytes((row, out) -> call.firstGroup(row, row.copyString(PATTERN), out)));
        library.define("substring", "The part of a SIMILAR pattern's match that lies between escaped double quotes.")
                .boundForm(List.of(TEXT, TEXT, TEXT), TEXT, types -> {
                    RegexFunctions call = new RegexFunctions(-1);
                    return Kernels.toBytes((row, out) ->
                            call.firstGroup(row, Similar.toRegex(row.copyString(PATTERN), row.copyString(2)), out));
                });
        library.define(
                        "similar_to_escape",
                        "Rewrites a SIMILAR TO pattern, with an optional escape character, as a regular expression.")
                .optionalForms(
                        1,
                        List.of(TEXT, TEXT),
                        TEXT,
                        Kernels.toText(row -> Similar.toRegex(row.copyString(0), row.stringOr(1, "\\"))));
    }

    private static void operator(Library.Forms forms, String letters, boolean wanted) {
        RegexFlags flags = RegexFlags.parse(letters);
        // A char is matched with its padding, which a cast to text would remove.
        for (Slot subject : List.of(TEXT, CHAR)) {
            forms(
                    forms,
                    2,
                    List.of(subject, TEXT),
                    BOOLEAN,
                    call -> Kernels.toBoolean(row -> call.regex(row, flags).occursIn(row.copyString(0)) == wanted));
        }
    }

    /** The flags, where a form has any, are its last text after the required arguments, or its fourth of four. */
    private static void forms(
            Library.Forms forms, int required, List<Slot> slots, Slot result, Function<RegexFunctions, Kernel> kernel) {
        int flags = slots.size() > 2 ? slots.lastIndexOf(TEXT) : -1;
        for (int count = required; count <= slots.size(); count++) {
            int present = flags < count ? flags : -1;
            forms.boundForm(slots.subList(0, count), result, types -> kernel.apply(new RegexFunctions(present)))
                    .checking(literals -> refuseUnsupported(
                            literals.get(PATTERN), present < 0 ? Optional.of("") : literals.get(present)));
        }
    }

    /** A pattern that is merely wrong is left to fail the rows that reach it, as in PostgreSQL. */
    static void refuseUnsupported(Optional<String> pattern, Optional<String> flags) {
        try {
            if (pattern.isPresent() && flags.isPresent()) {
                Regex.compile(pattern.get(), RegexFlags.parse(flags.get()));
            }
        } catch (FreshetException failure) {
            if (failure.code() == ErrorCode.UNSUPPORTED) {
                throw failure;
            }
        }
    }

    private RegexFlags flags(Row row) {
        return RegexFlags.parse(flagsArgument < 0 ? "" : row.copyString(flagsArgument));
    }

    private Regex regex(Row row, RegexFlags flags) {
        return regex(row.copyString(PATTERN), flags);
    }

    private Regex regex(String pattern, RegexFlags flags) {
        if (compiled.size() > CACHED_PATTERNS) {
            compiled.remove(compiled.keySet().iterator().next());
        }
        return compiled.computeIfAbsent(List.of(pattern, flags), key -> compileForRow(pattern, flags));
    }

    static Regex compileForRow(String pattern, RegexFlags flags) {
        try {
            return Regex.compile(pattern, flags);
        } catch (FreshetException failure) {
            // By now even an unsupported pattern is a row's value, and mending the row ends the error.
            throw Errors.invalid(failure.detail());
        }
    }

    /** The matches in {@code text} from a character counted from 1. */
    private Matches search(Row row, RegexFlags flags, String text, long start) {
        boolean beyond = start - 1 > text.codePointCount(0, text.length());
        return regex(row, flags).search(text, beyond ? Integer.MAX_VALUE : text.offsetByCodePoints(0, (int) start - 1));
    }

    private void firstGroups(Row row, BytesColumn.Builder out) {
        Matches matches = search(row, flags(row).once("regexp_match"), row.copyString(0), 1);
        if (matches.next()) {
            appendArray(matches.groups().iterator(), out);
        } else {
            out.appendNull();
        }
    }

    private void firstGroup(Row row, String pattern, BytesColumn.Builder out) {
        Matches matches = regex(pattern, flags(row)).search(row.copyString(0), 0);
        out.appendString(matches.next() ? matches.groups().get(0) : null);
    }

    private void split(Row row, BytesColumn.Builder out) {
        appendArray(regex(row, flags(row).once("regexp_split_to_array")).split(row.copyString(0)), out);
    }

    private static void appendArray(Iterator<? extends @Nullable String> parts, BytesColumn.Builder out) {
        BytesColumn.Builder elements = new BytesColumn.Builder(1);
        while (parts.hasNext()) {
            elements.appendString(parts.next());
            Sizes.checkValue(elements.byteCount());
        }
        TEXT_ARRAY.append(ArrayValue.of(elements.build()), out);
    }

    private long count(Row row) {
        Matches matches =
                search(row, flags(row).once("regexp_count"), row.copyString(0), parameter(row, 2, "start", 1));
        long count = 0;
        while (matches.next()) {
            count++;
        }
        return count;
    }

    private long locate(Row row) {
        String text = row.copyString(0);
        long wantsEnd = parameter(row, 4, "endoption", 0);
        if (wantsEnd > 1) {
            throw Errors.invalid("invalid value for parameter \"endoption\": " + wantsEnd);
        }
        int group = group(row, "regexp_instr", 6);
        Matches match = nthMatch(row, text);
        if (match == null || match.start(group) < 0) {
            return 0;
        }
        return text.codePointCount(0, wantsEnd == 1 ? match.end(group) : match.start(group)) + 1L;
    }

    private void excerpt(Row row, BytesColumn.Builder out) {
        int group = group(row, "regexp_substr", 5);
        Matches match = nthMatch(row, row.copyString(0));
        out.appendString(match == null ? null : match.group(group));
    }

    /** In a pattern without groups, the first group is the whole match. */
    private int group(Row row, String function, int argument) {
        int group = parameter(row, argument, "subexpr", 0);
        return regex(row, flags(row).once(function)).groupCount() == 0 && group == 1 ? 0 : group;
    }

    private @Nullable Matches nthMatch(Row row, String text) {
        Matches matches = search(row, flags(row), text, parameter(row, 2, "start", 1));
        for (int left = parameter(row, 3, "n", 1); left > 0; left--) {
            if (!matches.next()) {
                return null;
            }
        }
        return matches;
    }

    private void replace(Row row, BytesColumn.Builder out) {
        String text = row.copyString(0);
        String replacement = row.copyString(2);
        RegexFlags flags = flags(row);
        int which = row.argumentCount() > 4 ? parameter(row, 4, "n", 0) : flags.global() ? 0 : 1;
        Matches matches = search(row, flags, text, flagsArgument == 3 ? 1 : parameter(row, 3, "start", 1));
        StringBuilder result = new StringBuilder();
        int copied = 0;
        for (int seen = 1; (which == 0 || seen <= which) && matches.next(); seen++) {
            if (seen >= which) {
                expand(replacement, matches, result.append(text, copied, matches.start(0)));
                copied = matches.end(0);
            }
        }
        out.appendString(result.append(text, copied, text.length()).toString());
    }

    private static void expand(String replacement, Matches match, StringBuilder result) {
        int next = 0;
        while (next < replacement.length()) {
            char character = replacement.charAt(next++);
            int group = character == '\\' && next < replacement.length()
                    ? "&123456789\\".indexOf(replacement.charAt(next))
                    : -1;
            result.append(
                    group < 0 || group > 9 ? String.valueOf(character) : Objects.toString(match.group(group), ""));
            next += group < 0 ? 0 : 1;
            Sizes.checkValue(result.length());
        }
    }

    /** An optional argument, whose default is the least that it may be. */
    private static int parameter(Row row, int argument, String name, int least) {
        long value = argument < row.argumentCount() ? row.getLong(argument) : least;
        if (value < least) {
            throw Errors.invalid("invalid value for parameter \"" + name + "\": " + value);
        }
        return (int) value;
    }
}
