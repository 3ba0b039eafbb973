package dev.freshet.ingest.kafka.decode;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.model.upstream.Decoding;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Debezium's change events, as Kafka Connect's JSON converter writes them, with or without their schemas. */
public final class ChangeEvents {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Set<String> WRAPPER = Set.of("schema", "payload");

    private ChangeEvents() {}

    /**
     * When the connector made an event, in nanoseconds, or 0 if the value does not say. It orders the events of several
     * partitions more finely than their records' timestamps do.
     */
    public static long madeAt(byte @Nullable [] value) {
        if (value == null) {
            return 0;
        }
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), value)) {
            long finest = 0;
            parser.nextToken();
            while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                switch (name) {
                    case "ts_ms" -> finest = Math.max(finest, parser.getValueAsLong() * 1_000_000);
                    case "ts_ns" -> finest = Math.max(finest, parser.getValueAsLong());
                    case "payload" -> {} // Its members come next.
                    default -> parser.skipChildren();
                }
            }
            return finest;
        } catch (JacksonException malformed) {
            return 0;
        }
    }

    /**
     * @param format in which to give a row's JSON
     * @throws FreshetException if the value is no change event
     */
    static Effect read(byte[] value, Decoding.Format format) {
        Jsonb payload = unwrap(Texts.parse(value));
        if (payload instanceof Jsonb.JsonNull) {
            return Effect.TOMBSTONE;
        }
        if (!(payload instanceof Jsonb.JsonObject event && event.members().get("op") instanceof Jsonb.JsonString op)) {
            throw malformed("it is not a Debezium change event, which has an \"op\"");
        }
        return switch (op.value()) {
            case "c", "r", "u" -> {
                if (!(event.members().get("after") instanceof Jsonb.JsonObject after)) {
                    throw malformed("its \"after\" is not a row");
                }
                byte[] row = Texts.of(after);
                yield Effect.put(format == Decoding.Format.BYTES ? Texts.of(format, row) : row);
            }
            case "d" -> Effect.DELETE;
            case "t" -> Effect.TRUNCATE;
            case "m" -> Effect.NONE;
            default -> throw malformed("its \"op\" is none of c, r, u, d, t and m");
        };
    }

    /** Takes a key or a value out of the object that pairs it with its schema, if it is in one. */
    static Jsonb unwrap(Jsonb json) {
        return json instanceof Jsonb.JsonObject object
                        && object.members().keySet().equals(WRAPPER)
                ? Objects.requireNonNull(object.members().get("payload"))
                : json;
    }

    private static FreshetException malformed(String why) {
        return new FreshetException(ErrorCode.INVALID_VALUE, why);
    }
}
