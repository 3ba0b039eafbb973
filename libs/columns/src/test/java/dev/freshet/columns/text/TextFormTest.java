package dev.freshet.columns.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.oracle.Oracle;
import dev.freshet.columns.oracle.Subject;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Interval;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import dev.freshet.columns.vector.ColumnBuilder;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFormTest {
    private static final String SUBJECTS = "dev.freshet.columns.oracle.Subject#all";
    private static final int MUTANTS = 1500;

    @ParameterizedTest
    @MethodSource(SUBJECTS)
    void readsPrintsAndRefusesAsPostgresDoes(Subject subject) {
        List<String> differences = new ArrayList<>();
        for (Oracle.Reading expected : Oracle.read(subject.type(), subject.inputs())) {
            String actual = reprint(subject.type(), expected.input().getBytes(UTF_8));
            if (!Objects.equals(actual, expected.text())) {
                differences.add(difference(expected, actual));
            }
        }
        assertThat(differences).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(SUBJECTS)
    void damagedInputIsRefusedOrReadAsPostgresReadsIt(Subject subject) {
        Random random = new Random(2);
        List<String> spellings = subject.spellings();
        List<String> accepted = new ArrayList<>();
        for (int count = 0; count < MUTANTS; count++) {
            byte[] mutant = mutate(spellings, random);
            if (reprint(subject.type(), mutant) != null && isText(mutant)) {
                accepted.add(new String(mutant, UTF_8));
            }
        }
        List<String> differences = new ArrayList<>();
        for (Oracle.Reading expected :
                Oracle.read(subject.type(), accepted.stream().distinct().toList())) {
            String actual = reprint(subject.type(), expected.input().getBytes(UTF_8));
            if (!actual.equals(expected.text())) {
                differences.add(difference(expected, actual));
            }
        }
        assertThat(differences).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"REAL", "DOUBLE"})
    void printsFloatsWhereShortestAlgorithmsDisagree(Kind kind) {
        List<String> inputs = new ArrayList<>();
        for (int exponent = -1074; exponent < 1024; exponent++) {
            inputs.add(Double.toString(Math.scalb(1.0, exponent)));
        }
        for (int digits = 1; digits < 1000; digits++) {
            inputs.add(Double.toString(digits * (kind == Kind.REAL ? Float.MIN_VALUE : Double.MIN_VALUE)));
            for (int exponent : new int[] {7, 8, 9, 10, 19, 20, 21, 22}) {
                inputs.add(digits + "e" + exponent);
            }
        }
        for (Oracle.Reading expected : Oracle.read(Type.of(kind), inputs)) {
            assertThat(reprint(Type.of(kind), expected.input().getBytes(UTF_8)))
                    .as(expected.input())
                    .isEqualTo(expected.text());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INTEGER     | 12x                   | INVALID_VALUE | invalid input syntax for type integer: "12x"
            SMALLINT    | 40000                 | OUT_OF_RANGE  | value "40000" is out of range for type smallint
            REAL        | 1e39                  | OUT_OF_RANGE  | "1e39" is out of range for type real
            NUMERIC     | 1e131072              | OUT_OF_RANGE  | value overflows numeric format
            DATE        | 2023-02-29            | OUT_OF_RANGE  | date/time field value out of range: "2023-02-29"
            DATE        | 1/2/03                | INVALID_VALUE | invalid input syntax for type date: "1/2/03"
            TIMESTAMP   | now                   | INVALID_VALUE | invalid input syntax for type timestamp: "now"
            TIMESTAMPTZ | 2024-01-05 1:00 UTC+3 | INVALID_VALUE | time zone not recognized in "2024-01-05 1:00 UTC+3"
            INTERVAL    | 2147483648 days       | OUT_OF_RANGE  | interval field value out of range: "2147483648 days"
            JSONB       | [1,]                  | INVALID_VALUE | invalid input syntax for type json: "[1,]"
            """)
    void aRefusalNamesItsCause(Kind kind, String input, ErrorCode code, String message) {
        assertThatThrownBy(() -> TextForm.of(Type.of(kind)).parse(input))
                .hasMessage(message)
                .isInstanceOfSatisfying(
                        FreshetException.class,
                        failure -> assertThat(failure.code()).isEqualTo(code));
    }

    @ParameterizedTest
    @MethodSource(SUBJECTS)
    void longRepetitiveInputNeverOverflowsTheStack(Subject subject) {
        for (String part : List.of("[", "{", "{\"a\":", "9", "1_", "1 ", "1:", "1 day ", "a/", "\\")) {
            reprint(subject.type(), part.repeat(20_000).getBytes(UTF_8));
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            BOOLEAN, t
            BIGINT, -9223372036854775807
            NUMERIC, -1234.50
            TEXT, naïve but rather long
            UUID, a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
            DATE, 2024-02-29
            TIME, 23:59:59.999
            TIMESTAMP, 2024-01-31 12:34:56
            TIMESTAMPTZ, 1969-12-31 12:34:56.789+00
            """)
    void commonValuesAreReadAndPrintedWithoutAllocating(Kind kind, String text) {
        int rows = 10_000;
        TextForm form = TextForm.of(kind == Kind.NUMERIC ? Type.numeric(12, 2) : Type.of(kind));
        byte[] input = text.getBytes(UTF_8);
        Column value = form.parse(text);
        assertThat(form.format(value, 0)).isEqualTo(text);
        ColumnBuilder parsed = value.newBuilder(rows);
        BytesColumn.Builder printed = new BytesColumn.Builder(rows);
        printed.reserveBytes((long) rows * input.length);
        if (parsed instanceof BytesColumn.Builder bytes) {
            bytes.reserveBytes((long) rows * input.length);
        }
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int row = 0; row < rows; row++) {
            form.parse(input, 0, input.length, parsed);
            form.format(value, 0, printed);
        }
        // The smallest object takes 16 bytes.
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8L * rows);
    }

    @Test
    void jsonNestsUpToItsLimit() {
        String deepest = "{\"a\": ".repeat(JsonText.MAX_DEPTH) + "1" + "}".repeat(JsonText.MAX_DEPTH);
        assertThat(reprint(Type.JSONB, deepest.getBytes(UTF_8))).isEqualTo(deepest);
        assertThatThrownBy(() -> TextForm.of(Type.JSONB).parse("[" + deepest + "]"))
                .hasMessage("JSON is nested more than 1000 levels deep");
    }

    @ParameterizedTest
    @ValueSource(strings = {"00", "80", "ff", "c0af", "c3", "e08080", "eda080", "f08f8080", "f4908080", "e28241"})
    void textMustBeUtf8WithoutZeroBytes(String hex) {
        for (String before : List.of("", "61", "6161616161616161")) {
            for (String after : List.of("", "6161616161616161")) {
                assertThat(reprint(Type.TEXT, HexFormat.of().parseHex(before + hex + after)))
                        .isNull();
            }
        }
    }

    @Test
    void halfOfASurrogatePairIsRefused() {
        assertThatThrownBy(() -> TextForm.of(Type.TEXT).parse("a" + (char) 0xD83C))
                .isInstanceOf(FreshetException.class);
    }

    @Test
    void readsTheLeastTimeThatAnIntervalCanPrint() {
        Column least = TextForm.of(Type.INTERVAL).parse("-2562047788:00:54.775808");
        assertThat(Interval.read(least, 0)).isEqualTo(new Interval(0, 0, Long.MIN_VALUE));
        assertThat(TextForm.of(Type.INTERVAL).format(least, 0)).isEqualTo("-2562047788:00:54.775808");
    }

    @Test
    void boxesAreSeparatedBySemicolons() {
        ArrayForm boxes = new ArrayForm(Type.arrayOf(Type.other("box")));
        Column array = boxes.parse("{(1,1),(0,0);(2,2),(1,1)}");
        assertThat(boxes.read(array, 0).elements().size()).isEqualTo(2);
        assertThat(boxes.format(array, 0)).isEqualTo("{(1,1),(0,0);(2,2),(1,1)}");
    }

    /**
     * The input as it prints, or null if it is refused. Checks on the way that a refusal is a row's error and leaves
     * nothing behind, that neighbouring bytes are not read, and that what prints reads back as the identical value.
     */
    private static String reprint(Type type, byte[] input) {
        TextForm form = TextForm.of(type);
        ColumnBuilder out = ColumnBuilder.of(type.layout(), 0);
        try {
            form.parse(input, 0, input.length, out);
        } catch (FreshetException refusal) {
            assertThat(refusal.code().category()).isEqualTo(ErrorCode.Category.ROW);
            assertThat(refusal.detail()).hasSizeLessThan(500).doesNotContain("\0");
            assertThat(out instanceof BytesColumn.Builder bytes ? bytes.byteCount() + out.size() : out.size())
                    .isZero();
            return null;
        }
        Column value = out.build();
        String text = form.format(value, 0);
        byte[] surrounded = ("11" + text + "11").getBytes(UTF_8);
        ColumnBuilder again = value.newBuilder(1);
        form.parse(surrounded, 2, surrounded.length - 2, again);
        assertThat(again.build().compareExact(0, value, 0)).as(text).isZero();
        return text;
    }

    private static byte[] mutate(List<String> spellings, Random random) {
        StringBuilder bytes = new StringBuilder(anyBytes(spellings, random));
        for (int edits = random.nextInt(1, 3); edits > 0; edits--) {
            String donor = anyBytes(spellings, random) + (char) random.nextInt(256);
            int start = random.nextInt(donor.length());
            String piece = donor.substring(start, Math.min(donor.length(), start + random.nextInt(4)));
            int at = random.nextInt(bytes.length() + 1);
            bytes.replace(at, at + random.nextInt(3), piece);
        }
        return bytes.toString().getBytes(ISO_8859_1);
    }

    private static String anyBytes(List<String> spellings, Random random) {
        return new String(spellings.get(random.nextInt(spellings.size())).getBytes(UTF_8), ISO_8859_1);
    }

    private static boolean isText(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), bytes) && !text.contains("\0");
    }

    private static String difference(Oracle.Reading expected, String actual) {
        return "<" + expected.input() + "> gave <" + actual + ">, not <" + expected.text() + ">";
    }
}
