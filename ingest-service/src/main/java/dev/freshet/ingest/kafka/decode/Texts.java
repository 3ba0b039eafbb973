package dev.freshet.ingest.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.value.Utf8;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.model.upstream.Decoding;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/** The parts of a record as PostgreSQL's text. What is not of its format fails with a {@link FreshetException}. */
final class Texts {
    private static final byte[] NO_HEADERS = {'{', '}'};

    private Texts() {}

    static byte[] of(Decoding.Format format, byte[] bytes) {
        switch (format) {
            case JSON -> parse(bytes);
            case TEXT -> Utf8.check(bytes, 0, bytes.length);
            case BYTES -> {
                return hex(bytes).getBytes(UTF_8);
            }
        }
        return bytes;
    }

    static Jsonb parse(byte[] bytes) {
        return JsonText.parse(bytes, 0, bytes.length);
    }

    static byte[] of(Jsonb value) {
        BytesColumn.Builder out = new BytesColumn.Builder(1);
        JsonText.append(value, out);
        BytesColumn text = out.build();
        return Arrays.copyOf(text.bytes(), text.end(0));
    }

    /** An object with the last value of each name. It never fails: what is not text is written in hex. */
    static byte[] of(Headers headers) {
        Map<String, Jsonb> members = new HashMap<>();
        for (Header header : headers) {
            byte[] value = header.value();
            members.put(
                    textOrHex(header.key().getBytes(UTF_8)),
                    value == null ? new Jsonb.JsonNull() : new Jsonb.JsonString(textOrHex(value)));
        }
        return members.isEmpty() ? NO_HEADERS : of(new Jsonb.JsonObject(members));
    }

    /** Spells equal numbers alike, so that keys which SQL holds equal have one text. */
    static Jsonb canonical(Jsonb value) {
        if (value instanceof Jsonb.JsonNumber number) {
            // Zeros are stripped one division at a time, which would take seconds for a whole 1e100000.
            BigDecimal exact = number.value();
            BigDecimal fraction = exact.subtract(exact.setScale(0, RoundingMode.DOWN));
            return new Jsonb.JsonNumber(
                    exact.setScale(fraction.stripTrailingZeros().scale(), RoundingMode.UNNECESSARY));
        } else if (value instanceof Jsonb.JsonArray array) {
            return new Jsonb.JsonArray(
                    array.elements().stream().map(Texts::canonical).toList());
        } else if (value instanceof Jsonb.JsonObject object) {
            Map<String, Jsonb> members = new HashMap<>();
            object.members().forEach((name, member) -> members.put(name, canonical(member)));
            return new Jsonb.JsonObject(members);
        }
        return value;
    }

    static String hex(byte[] bytes) {
        return "\\x" + HexFormat.of().formatHex(bytes);
    }

    private static String textOrHex(byte[] bytes) {
        try {
            return new String(of(Decoding.Format.TEXT, bytes), UTF_8);
        } catch (FreshetException notText) {
            return hex(bytes);
        }
    }
}
