package dev.freshet.dataflow.function;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.util.Set;

/** Tells PostgreSQL's everyday functions that the library lacks from names that are misspelled. */
final class MissingFunctions {
    private static final Set<String> NAMES = Set.of("""
            age array_append array_length array_position array_to_string ascii cardinality chr clock_timestamp concat
            concat_ws date_bin date_part decode encode exp format gen_random_uuid generate_series initcap
            json_build_array json_build_object jsonb_array_elements jsonb_array_length jsonb_build_array
            jsonb_build_object jsonb_each jsonb_set jsonb_typeof left ln log lpad make_date make_interval md5 mod now
            octet_length overlay position power random regexp_match regexp_replace repeat replace reverse right rpad
            sign split_part sqrt starts_with string_to_array strpos timezone to_char to_date to_json to_jsonb
            to_number to_timestamp translate trunc unnest""".split("\\s"));

    private MissingFunctions() {}

    /** The error for a {@code call} of a name that has no form at all. */
    static FreshetException refusal(String name, String call) {
        if (!NAMES.contains(name)) {
            return new FreshetException(ErrorCode.UNKNOWN_NAME, call + " does not exist")
                    .withHint("Check the name. Not every function of PostgreSQL is supported.");
        }
        String syntax = name.equals("timezone") ? " (AT TIME ZONE)" : "";
        return new FreshetException(ErrorCode.UNSUPPORTED, "the function " + name + syntax + " is not supported");
    }
}
