package dev.freshet.columns.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A type under test, with inputs for it: the listed spellings of its family, and seeded random ones. */
public record Subject(Type type, String family) {
    static final Type URGENCY = Type.enumOf("urgency", List.of("low", "mid, or so", "high", "élevé"));

    private static final int RANDOM_COUNT = 400;

    public static List<Subject> all() {
        List<Subject> all = new ArrayList<>();
        add(all, "boolean", Type.BOOLEAN);
        add(all, "integer", Type.SMALLINT, Type.INTEGER, Type.BIGINT);
        add(all, "float", Type.REAL, Type.DOUBLE);
        add(
                all,
                "numeric",
                Type.NUMERIC,
                Type.numeric(5, 2),
                Type.of(Kind.NUMERIC, 18),
                Type.numeric(18, 18),
                Type.numeric(19, 4),
                Type.numeric(40, 20),
                Type.numeric(2, -2),
                Type.numeric(2, 5));
        add(all, "text", Type.TEXT, Type.of(Kind.VARCHAR, 3), Type.CHAR, Type.of(Kind.CHAR, 3));
        add(all, "bytea", Type.BYTEA);
        add(all, "uuid", Type.UUID);
        add(
                all,
                "moment",
                Type.DATE,
                Type.TIMESTAMP,
                Type.TIMESTAMPTZ,
                Type.of(Kind.TIMESTAMP, 0),
                Type.of(Kind.TIMESTAMPTZ, 2));
        add(all, "time", Type.TIME, Type.of(Kind.TIME, 1));
        add(all, "interval", Type.INTERVAL, Type.of(Kind.INTERVAL, 2));
        add(all, "json", Type.JSON, Type.JSONB);
        add(all, "enum", URGENCY);
        add(
                all,
                "integer array",
                Type.arrayOf(Type.INTEGER),
                Type.arrayOf(Type.NUMERIC),
                Type.arrayOf(Type.numeric(5, 2)));
        add(all, "text array", Type.arrayOf(Type.TEXT), Type.arrayOf(Type.of(Kind.CHAR, 3)), Type.arrayOf(URGENCY));
        for (Type element :
                List.of(Type.BOOLEAN, Type.TIMESTAMPTZ, Type.BYTEA, Type.INTERVAL, Type.DOUBLE, Type.JSONB)) {
            add(all, "mixed array", Type.arrayOf(element));
        }
        return all;
    }

    public List<String> inputs() {
        List<String> inputs = spellings();
        Generator generator = new Generator(new Random(1));
        for (int count = 0; count < RANDOM_COUNT; count++) {
            inputs.add(generator.next(type));
        }
        return inputs.stream().distinct().toList();
    }

    public List<String> spellings() {
        List<String> spellings = new ArrayList<>();
        boolean inFamily = false;
        for (String line : lines()) {
            if (line.startsWith("== ")) {
                inFamily = line.equals("== " + family);
            } else if (inFamily && line.startsWith("|")) {
                String inner = line.substring(1, line.length() - 1);
                spellings.addAll(List.of(
                        inner.replace("<tab>", "\t").replace("<newline>", "\n").split("\\|", -1)));
            }
        }
        assertThat(spellings).as(family).isNotEmpty();
        return spellings;
    }

    @Override
    public String toString() {
        return type.toString();
    }

    private static void add(List<Subject> all, String family, Type... types) {
        for (Type type : types) {
            all.add(new Subject(type, family));
        }
    }

    private static List<String> lines() {
        try (InputStream file = Subject.class.getResourceAsStream("spellings.txt")) {
            return new String(file.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
