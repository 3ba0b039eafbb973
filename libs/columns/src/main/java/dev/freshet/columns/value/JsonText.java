package dev.freshet.columns.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.columns.vector.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Reads JSON by PostgreSQL's rules, and prints it as PostgreSQL prints jsonb. */
public final class JsonText {
    /** How deeply arrays and objects may nest. It bounds every recursion over a {@link Jsonb}. */
    public static final int MAX_DEPTH = 1000;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonText() {}

    /** Fails unless the bytes are a {@code json} value, which may hold escapes and numbers that jsonb cannot. */
    public static void check(byte[] bytes, int from, int to) {
        readDocument(bytes, from, to, JsonParser::skipChildren);
    }

    /** Of members with the same key, the last is kept. */
    public static Jsonb parse(byte[] bytes, int from, int to) {
        return readDocument(bytes, from, to, JsonText::readValue);
    }

    /** A value, not NULL, of a json or jsonb column. */
    public static Jsonb read(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        return parse(values.bytes(), values.start(row), values.end(row));
    }

    /** Appends one value to a jsonb column. */
    public static void append(Jsonb value, BytesColumn.Builder out) {
        write(value, out);
        out.endValue();
    }

    /** Writes UTF-8 as a JSON string, in quotes, without ending the value in {@code out}. */
    public static void writeString(byte[] bytes, int from, int to, BytesColumn.Builder out) {
        out.write((byte) '"');
        int unwritten = from;
        for (int index = from; index < to; index++) {
            byte next = bytes[index];
            if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
                out.write(bytes, unwritten, index);
                out.writeAscii(escape(next));
                unwritten = index + 1;
            }
        }
        out.write(bytes, unwritten, to);
        out.write((byte) '"');
    }

    private static <T> T readDocument(byte[] bytes, int from, int to, Function<JsonParser, T> reader) {
        Utf8.check(bytes, from, to);
        // Given bytes, Jackson would guess their encoding and skip a byte order mark.
        String text = new String(bytes, from, to - from, UTF_8);
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            if (parser.nextToken() == null) {
                throw invalid(bytes, from, to);
            }
            T value = reader.apply(parser);
            if (parser.nextToken() != null) {
                throw invalid(bytes, from, to);
            }
            return value;
        } catch (StreamConstraintsException tooDeep) {
            throw new FreshetException(
                    ErrorCode.OUT_OF_RANGE, "JSON is nested more than " + MAX_DEPTH + " levels deep");
        } catch (JacksonException malformed) {
            throw invalid(bytes, from, to);
        }
    }

    private static Jsonb readValue(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, Jsonb> members = new HashMap<>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String key = checkEscapes(parser.currentName());
                    parser.nextToken();
                    members.put(key, readValue(parser));
                }
                yield new Jsonb.JsonObject(members);
            }
            case START_ARRAY -> {
                List<Jsonb> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(readValue(parser));
                }
                yield new Jsonb.JsonArray(elements);
            }
            case VALUE_STRING -> new Jsonb.JsonString(checkEscapes(parser.getString()));
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                new Jsonb.JsonNumber(Numerics.parseDecimal(parser.getString()));
            case VALUE_TRUE, VALUE_FALSE -> new Jsonb.JsonBoolean(parser.getBooleanValue());
            case VALUE_NULL -> new Jsonb.JsonNull();
            default -> throw new IllegalStateException("no value starts with " + parser.currentToken());
        };
    }

    private static String checkEscapes(String text) {
        if (text.indexOf('\0') >= 0 || Utf8.hasLoneSurrogate(text)) {
            throw new FreshetException(ErrorCode.INVALID_VALUE, "unsupported Unicode escape sequence")
                    .withHint("Text cannot hold \\u0000 or half of a surrogate pair.");
        }
        return text;
    }

    private static void write(Jsonb value, BytesColumn.Builder out) {
        if (value instanceof Jsonb.JsonObject object) {
            out.write((byte) '{');
            String separator = "";
            for (Map.Entry<String, Jsonb> member : object.members().entrySet()) {
                out.writeAscii(separator);
                writeString(member.getKey(), out);
                out.writeAscii(": ");
                write(member.getValue(), out);
                separator = ", ";
            }
            out.write((byte) '}');
        } else if (value instanceof Jsonb.JsonArray array) {
            out.write((byte) '[');
            String separator = "";
            for (Jsonb element : array.elements()) {
                out.writeAscii(separator);
                write(element, out);
                separator = ", ";
            }
            out.write((byte) ']');
        } else if (value instanceof Jsonb.JsonString string) {
            writeString(string.value(), out);
        } else if (value instanceof Jsonb.JsonNumber number) {
            out.writeAscii(number.value().toPlainString());
        } else if (value instanceof Jsonb.JsonBoolean truth) {
            out.writeAscii(Boolean.toString(truth.value()));
        } else {
            out.writeAscii("null");
        }
    }

    private static void writeString(String text, BytesColumn.Builder out) {
        byte[] bytes = text.getBytes(UTF_8);
        writeString(bytes, 0, bytes.length, out);
    }

    private static String escape(byte character) {
        return switch (character) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\b' -> "\\b";
            case '\f' -> "\\f";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u00" + HexFormat.of().toHexDigits(character);
        };
    }

    private static FreshetException invalid(byte[] bytes, int from, int to) {
        return new FreshetException(
                ErrorCode.INVALID_VALUE, "invalid input syntax for type json: " + Excerpt.quote(bytes, from, to));
    }
}
