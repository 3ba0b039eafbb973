package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.BYTEA;
import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.text.TextForm;
import dev.freshet.columns.type.Type;
import dev.freshet.columns.value.Utf8;
import dev.freshet.columns.vector.BytesColumn;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** Conversions between bytes and text. */
final class Encodings {
    private static final int BASE64_LINE = 76;
    private static final Base64.Encoder BASE64 = Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'});

    private Encodings() {}

    static void define(Library library) {
        library.define("encode", "Writes bytes as hex, base64 or escape.")
                .form(List.of(BYTEA, TEXT), TEXT, Kernels.toText(Encodings::encode));
        library.define("decode", "Reads bytes from hex, base64 or escape.")
                .form(List.of(TEXT, TEXT), BYTEA, Kernels.toBytes(Encodings::decode));
        library.define(
                        "convert_to",
                        "The text's bytes in an encoding: UTF8, LATIN1, LATIN2, LATIN9, or WIN1250 to WIN1252.")
                .form(List.of(TEXT, TEXT), BYTEA, Kernels.toBytea(Encodings::convertTo));
        library.define("convert_from", "The text that the bytes are in an encoding; see convert_to.")
                .form(List.of(BYTEA, TEXT), TEXT, Kernels.toBytea(Encodings::convertFrom));
    }

    private static String encode(Row row) {
        byte[] bytes = row.copyBytes(0);
        return switch (row.copyString(1).toLowerCase(Locale.ROOT)) {
            case "hex" -> {
                Sizes.checkValue(2L * bytes.length);
                yield HexFormat.of().formatHex(bytes);
            }
            case "base64" -> {
                Sizes.checkValue(4L * bytes.length / 3);
                boolean fillsLastLine = bytes.length > 0 && bytes.length % (BASE64_LINE / 4 * 3) == 0;
                yield BASE64.encodeToString(bytes) + (fillsLastLine ? "\n" : "");
            }
            case "escape" -> escape(bytes);
            default -> throw Errors.invalid("unrecognized encoding: " + row.quote(1));
        };
    }

    private static String escape(byte[] bytes) {
        StringBuilder out = new StringBuilder();
        for (byte next : bytes) {
            if (next <= 0) {
                out.append(next == 0 ? "\\00" : "\\").append(Integer.toOctalString(next & 0xFF));
            } else {
                out.append(next == '\\' ? "\\" : "").append((char) next);
            }
            Sizes.checkValue(out.length());
        }
        return out.toString();
    }

    private static void decode(Row row, BytesColumn.Builder out) {
        String text = row.copyString(0);
        switch (row.copyString(1).toLowerCase(Locale.ROOT)) {
            case "hex" -> TextForm.of(Type.BYTEA).parse("\\x" + text, out);
            case "base64" -> {
                byte[] bytes = fromBase64(text.replaceAll("[ \t\r\n]", ""));
                out.appendBytes(bytes, 0, bytes.length);
            }
            case "escape" -> {
                if (text.startsWith("\\x")) {
                    throw Errors.invalid("invalid input syntax for type bytea");
                }
                TextForm.of(Type.BYTEA).parse(text, out);
            }
            default -> throw Errors.invalid("unrecognized encoding: " + row.quote(1));
        }
    }

    private static byte[] fromBase64(String symbols) {
        if (symbols.length() % 4 != 0) {
            throw Errors.invalid("invalid base64 end sequence");
        }
        try {
            return Base64.getDecoder().decode(symbols);
        } catch (IllegalArgumentException malformed) {
            throw Errors.invalid("invalid symbol found while decoding base64 sequence");
        }
    }

    private static byte[] convertTo(Row row) {
        try {
            return remaining(charset(row).newEncoder().encode(CharBuffer.wrap(row.copyString(0))));
        } catch (CharacterCodingException unmappable) {
            throw Errors.invalid("a character has no equivalent in encoding " + row.quote(1));
        }
    }

    private static byte[] convertFrom(Row row) {
        try {
            byte[] text = Utf8.encode(charset(row)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(row.copyBytes(0)))
                    .toString());
            Utf8.check(text, 0, text.length);
            return text;
        } catch (CharacterCodingException malformed) {
            throw Errors.invalid("invalid byte sequence for encoding " + row.quote(1));
        }
    }

    private static byte[] remaining(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    private static Charset charset(Row row) {
        String name = row.copyString(1).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
        return switch (name) {
            case "utf8", "unicode", "sqlascii" -> StandardCharsets.UTF_8;
            case "latin1", "iso88591" -> StandardCharsets.ISO_8859_1;
            case "latin2", "iso88592" -> Charset.forName("ISO-8859-2");
            case "latin9", "iso885915" -> Charset.forName("ISO-8859-15");
            case "win1250", "win1251", "win1252", "windows1250", "windows1251", "windows1252" ->
                Charset.forName("windows-" + name.substring(name.length() - 4));
            default -> throw Errors.invalid("the encoding " + row.quote(1) + " is unknown or not supported");
        };
    }
}
