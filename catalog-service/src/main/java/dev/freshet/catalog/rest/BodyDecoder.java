package dev.freshet.catalog.rest;

import com.fasterxml.jackson.annotation.Nulls;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.http.codec.json.JacksonJsonDecoder;
import org.springframework.util.MimeType;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** Reads this package's request bodies strictly: no field is ignored or given twice, and no value changes its type. */
final class BodyDecoder extends JacksonJsonDecoder {
    BodyDecoder() {
        super(JsonMapper.builder()
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .changeDefaultNullHandling(nulls -> nulls.withContentNulls(Nulls.FAIL))
                .addModule(new SimpleModule().addDeserializer(String.class, new Text()))
                .build());
    }

    @Override
    public boolean canDecode(ResolvableType type, @Nullable MimeType mimeType) {
        return type.toClass().getPackageName().equals(BodyDecoder.class.getPackageName())
                && super.canDecode(type, mimeType);
    }

    /** A JSON string that the store can hold. */
    private static final class Text extends ValueDeserializer<String> {
        @Override
        public String deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.hasToken(JsonToken.VALUE_STRING)) {
                return context.reportInputMismatch(String.class, "not a string");
            }
            String text = parser.getString();
            if (text.codePoints()
                    .anyMatch(character -> character == 0 || Character.getType(character) == Character.SURROGATE)) {
                String field = parser.streamReadContext()
                        .pathAsPointer()
                        .toString()
                        .replaceAll("/(\\d+)", "[$1]")
                        .replace('/', '.')
                        .substring(1);
                throw new FreshetException(
                        ErrorCode.MALFORMED_REQUEST,
                        "the field \"" + field + "\" holds a NUL or half of a surrogate pair");
            }
            return text;
        }
    }
}
