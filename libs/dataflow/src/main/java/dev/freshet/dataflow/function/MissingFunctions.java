package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.Set;

/** Tells PostgreSQL's everyday functions that the library lacks from names that are misspelled. */
final class MissingFunctions {
    private static final Set<String> NAMES = Set.of("""
            array_sample array_shuffle array_sort casefold clock_timestamp convert erf erfc gamma gen_random_uuid
            json_object json_populate_record json_populate_recordset json_to_record json_to_recordset jsonb_object
            jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first
            jsonb_populate_record jsonb_populate_recordset jsonb_set_lax jsonb_to_record jsonb_to_recordset lgamma
            parse_ident pg_size_pretty random random_normal row_to_json timeofday to_ascii to_tsquery to_tsvector unistr
            uuidv4 uuidv7 pg_typeof daterange int4range int8range numrange tsrange tstzrange""".split("\\s"));

    private MissingFunctions() {}

    /** The error for a {@code call} of a name that has no form at all. */
    static FreshetException refusal(String name, String call) {
        if (name.startsWith("jsonb_path_")) {
            return new FreshetException(ErrorCode.UNSUPPORTED, "the jsonpath function " + name + " is not supported");
        }
        if (!NAMES.contains(name)) {
            return new FreshetException(ErrorCode.UNKNOWN_NAME, call + " does not exist")
                    .withHint("Check the name. Not every function of PostgreSQL is supported.");
        }
        return new FreshetException(ErrorCode.UNSUPPORTED, "the function " + name + " is not supported");
    }
}
