package dev.freshet.store.catalog;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.Index;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Phase;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.store.database.Fields;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The stored form of catalog objects: a kind, and JSON under the names of the record's components. */
final class Records {
    private static final Map<String, Class<? extends CatalogObject>> KINDS = Map.of(
            "schema",
            Schema.class,
            "secret",
            Secret.class,
            "source",
            Source.class,
            "index",
            Index.class,
            "alias",
            Alias.class,
            "hold",
            Hold.class,
            "mirror",
            Mirror.class,
            "subsource",
            Subsource.class,
            "view",
            View.class);

    /** A component that this version does not know could change what an object means. */
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Records() {}

    static String kind(CatalogObject object) {
        return KINDS.entrySet().stream()
                .filter(kind -> kind.getValue().isInstance(object))
                .findAny()
                .orElseThrow()
                .getKey();
    }

    /** A phase as the columns of {@code catalog_record}. */
    static Map<String, Object> columns(Phase phase) {
        if (phase instanceof Phase.Staged staged) {
            return Map.of("phase", "staged", "lifetime", staged.lifetimeMicros());
        }
        if (phase instanceof Phase.Retired retired) {
            Long successor = retired.successor();
            return successor == null ? Map.of("phase", "retired") : Map.of("phase", "retired", "successor", successor);
        }
        return Map.of("phase", "live");
    }

    static Phase phase(Fields row) {
        return switch (row.text("phase")) {
            case "staged" -> new Phase.Staged(row.number("lifetime"));
            case "retired" -> new Phase.Retired(row.optional("successor", Long.class));
            default -> Phase.LIVE;
        };
    }

    static String json(Object value) {
        return JSON.writeValueAsString(value);
    }

    static SourceOptions<String> sealedOptions(String json) {
        return JSON.readValue(json, new TypeReference<SourceOptions<String>>() {});
    }

    static CatalogObject read(long id, String kind, String definition) {
        Class<? extends CatalogObject> type = KINDS.get(kind);
        if (type == null) {
            throw unreadable(id, kind, null);
        }
        try {
            return JSON.readValue(definition, type);
        } catch (JacksonException failure) {
            throw unreadable(id, kind, failure);
        }
    }

    private static FreshetException unreadable(long id, String kind, @Nullable Throwable cause) {
        return new FreshetException(
                        ErrorCode.DAMAGED_DATA, "the catalog record of " + kind + " " + id + " cannot be read", cause)
                .withHint("If a newer Freshet wrote it, run that version.");
    }
}
