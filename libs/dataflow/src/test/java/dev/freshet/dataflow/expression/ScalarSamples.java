package dev.freshet.dataflow.expression;

import dev.freshet.columns.type.Type;
import dev.freshet.dataflow.function.Signature;
import dev.freshet.dataflow.function.Slot;
import dev.freshet.dataflow.function.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Arguments for the functions of text and numbers that arbitrary values would tell little about. */
final class ScalarSamples {
    private static final int ROWS = 100 * Samples.EFFORT;
    private static final String COUNTS = "1 1 1 1 1 2 2 3 0 0 -1 -2 7 12";
    private static final String ATOMS =
            "a a b b A é 😀 . [ab] [^a] \\w \\d \\s \\S [[:upper:]] [a-c1] \\. \\x61 (a) (a|b) (?:ab) (b+) (a*?b) (?:a|ab)";
    private static final String QUANTIFIERS = "     * + ? *? +? ?? {2} {1,2} {1,}?";
    private static final String TEMPLATES =
            "999 9999.99 FM9999.99 FM999,990.00 0999.9 S999 999S 999.9S 999MI MI999 FM999MI PL999 SG99.9 999PR FM999.9PR L9G999D99"
                    + " $999,999,999.00 999th FM999TH RN FMrn 9.99EEEE 99V9 .99 FM0.999 990.0% \"a9\"99 9.9.9 S9MI 00000 FM9.90 ";

    /** Where the C library that PostgreSQL calls may miss the nearest double, or we may. */
    private static final String INEXACT = "cbrt|\\|\\|/|exp|ln|log|log10|pow|power|\\^|a?(sin|cos|tan|cot)2?[dh]?";

    private ScalarSamples() {}

    static BiPredicate<String, String> agreement(Signature signature) {
        boolean inexact = signature.name().matches(INEXACT) && signature.slots().contains(new Slot.Exact(Type.DOUBLE));
        return (ours, theirs) -> ours.equals(theirs) || (inexact && areNeighbours(ours, theirs));
    }

    private static boolean areNeighbours(String ours, String theirs) {
        if (!(ours + theirs).matches("[-+.e\\d]+")) {
            return false;
        }
        double expected = Double.parseDouble(theirs);
        return Math.abs(Double.parseDouble(ours) - expected) <= 4 * Math.ulp(expected) + Double.MIN_NORMAL;
    }

    /** Empty for a function that takes the usual samples. */
    static Optional<List<List<String>>> rows(String name, List<Type> types, Random random) {
        List<List<String>> rows = new ArrayList<>();
        for (int count = 0; count < ROWS; count++) {
            List<String> row = new ArrayList<>();
            boolean special = false;
            for (Type type : types) {
                String value = argument(name, types, row.size(), random);
                special |= value != null;
                row.add(
                        value != null
                                ? value
                                : random.nextBoolean()
                                        ? Samples.pick(Samples.awkward(type), random)
                                        : Samples.random(type, random));
            }
            if (!special) {
                return Optional.empty();
            }
            rows.add(row);
        }
        return Optional.of(rows);
    }

    private static String argument(String name, List<Type> types, int index, Random random) {
        Type type = types.get(index);
        boolean number = type.equals(Type.INTEGER) || type.equals(Type.BIGINT);
        if (name.matches("regexp_.*|!?~\\*?")
                || (name.equals("substring") && types.equals(List.of(Type.TEXT, Type.TEXT)))) {
            return number || type.equals(Type.SMALLINT) ? pick(COUNTS, random) : regexArgument(name, index, random);
        }
        return switch (name + "/" + index) {
            case "repeat/1", "lpad/1", "rpad/1", "split_part/2", "get_bit/1", "set_bit/1", "set_bit/2", "factorial/0" ->
                pick(COUNTS, random);
            case "replace/1", "split_part/1", "strpos/1", "starts_with/1" -> pick("a b é ab  😀", random);
            case "encode/1", "decode/1" -> pick("hex base64 escape HEX other", random);
            case "decode/0" -> pick(" 00ff 0 YQ== YWI= YWJj YQ a\\\\b \\001 \\9 é", random);
            case "convert_to/1", "convert_from/1" -> pick("UTF8 utf-8 LATIN1 latin9 WIN1252 other", random);
            case "normalize/1", "is_normalized/1" -> pick("NFC nfd NFKC NFKD other", random);
            case "format/0" -> join("%s %s %I %L %% - %2$s %1$L %5s %-5s %*s %*2$s %0$s %d % %9$s", 3, random);
            // Any of these may be a width, and PostgreSQL would pad to a gigabyte.
            case "format/1", "format/2", "format/3" -> type.equals(Type.NUMERIC) ? pick(COUNTS + " 1.5", random) : null;
            case "similar_to_escape/0" -> join("a % _ ( ) | [ ] ^ . \\ #\" #", 6, random);
            case "similar_to_escape/1" -> pick("# # \\  ab", random);
            case "substring/1" -> number ? null : pick("%#\"a%#\"_ #\"%#\"b% %#\"[ab]+#\"% a% %#\"_", random);
            case "substring/2" -> number ? null : "#";
            case "to_char/1" ->
                Types.findCommon(List.of(types.get(0), Type.DOUBLE)).isPresent() ? pick(TEMPLATES, random) : null;
            case "to_char/0" ->
                number
                        ? pick("0 1 -1 12 -485 1234 1000000", random)
                        : Types.findCommon(List.of(type, Type.DOUBLE)).isPresent()
                                ? pick("0 0.1 -0.5 -0.001 12 -12.345 148.5 999.999 1234.5 3e7", random)
                                : null;
            case "to_number/0" -> pick("12 -12 12- 1,234.56 $1,234 <12> +3.5 .5 12th x 123456 ", random);
            case "to_number/1" -> pick(TEMPLATES.replace(" RN FMrn", ""), random);
            case "uuid_extract_version/0", "uuid_extract_timestamp/0" ->
                String.format(
                        "%08x-9414-%s1ec-%s3c8-9f6bdeced846",
                        random.nextInt(), pick("1 4 7", random), pick("8 b 0", random));
            default -> null;
        };
    }

    private static String regexArgument(String name, int index, Random random) {
        if (index == 0) {
            return Samples.string(random, "aabbAé😀1 \n") + Samples.string(random, "ab");
        } else if (index == 1) {
            StringBuilder pattern = new StringBuilder(pick("     ^ (?i)", random));
            for (int count = random.nextInt(4); count > 0; count--) {
                String atom = pick(ATOMS, random);
                // Which turn of a repeated group is captured is a known difference.
                pattern.append(atom).append(atom.matches("\\([^?].*") ? "" : pick(QUANTIFIERS, random));
            }
            return pattern + pick("          $ |b ( [", random);
        }
        return name.equals("regexp_replace") && index == 2
                ? join("x \\1 \\& \\\\ \\2 \\", 2, random)
                : pick("  i g n gi x p w z", random);
    }

    private static String join(String choices, int most, Random random) {
        return Stream.generate(() -> pick(choices, random))
                .limit(1 + random.nextInt(most))
                .collect(Collectors.joining());
    }

    private static String pick(String choices, Random random) {
        return Samples.pick(List.of(choices.split(" ", -1)), random);
    }
}
