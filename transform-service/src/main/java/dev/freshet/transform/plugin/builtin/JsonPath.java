package dev.freshet.transform.plugin.builtin;

import dev.freshet.columns.value.JsonText;
import dev.freshet.columns.value.Jsonb;
import dev.freshet.columns.value.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path to one place in a document: {@code $}, then any of {@code .key}, {@code ."any key"} and {@code [index]}. */
final class JsonPath {
    private static final Pattern STEP =
            Pattern.compile("\\.([\\p{L}\\p{N}_]+)|\\.(\"(?:[^\"\\\\]++|\\\\.)*+\")|\\[(\\d{1,9})]");

    private final List<Function<Jsonb, @Nullable Jsonb>> steps = new ArrayList<>();

    JsonPath(String path) {
        if (!path.startsWith("$")) {
            throw malformed(path);
        }
        Matcher step = STEP.matcher(path);
        for (int at = 1; at < path.length(); at = step.end()) {
            if (!step.region(at, path.length()).lookingAt()) {
                throw malformed(path);
            } else if (step.group(3) != null) {
                int index = Integer.parseInt(step.group(3));
                steps.add(value -> value instanceof Jsonb.JsonArray array
                                && index < array.elements().size()
                        ? array.elements().get(index)
                        : null);
            } else {
                String key = step.group(1) != null ? step.group(1) : ((Jsonb.JsonString) parse(step.group(2))).value();
                steps.add(value -> value instanceof Jsonb.JsonObject object
                        ? object.members().get(key)
                        : null);
            }
        }
    }

    /** Null if the document has no such place. */
    @Nullable
    Jsonb find(String document) {
        Jsonb value = parse(document);
        for (int index = 0; value != null && index < steps.size(); index++) {
            value = steps.get(index).apply(value);
        }
        return value;
    }

    private static Jsonb parse(String json) {
        byte[] bytes = Utf8.encode(json);
        return JsonText.parse(bytes, 0, bytes.length);
    }

    private static IllegalArgumentException malformed(String path) {
        return new IllegalArgumentException(
                "parameter \"path\" must be $ followed by any of .key, .\"key\" and [0], not " + path);
    }
}
