package dev.freshet.sql.bind;

import dev.freshet.columns.type.Type;
import dev.freshet.sql.syntax.Term;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The name that PostgreSQL gives a result column with no alias. */
final class OutputNames {
    private final Context context;

    OutputNames(Context context) {
        this.context = context;
    }

    /** The term must have been bound. */
    String of(Term term) {
        Term named = bare(term);
        return ownName(named).orElseGet(() -> {
            if (named instanceof Term.Cast cast) {
                return catalogName(cast.type());
            }
            return named instanceof Term.Case ? "case" : "?column?";
        });
    }

    /** Subscripts and collations change no name. */
    private static Term bare(Term term) {
        if (term instanceof Term.Subscript subscript) {
            return bare(subscript.operand());
        }
        if (term instanceof Term.Slice slice) {
            return bare(slice.operand());
        }
        return term instanceof Term.Collated collated ? bare(collated.operand()) : term;
    }

    /** A name that shows through a cast, and through the ELSE of a CASE. */
    private Optional<String> ownName(@Nullable Term written) {
        Term term = written == null ? null : bare(written);
        if (term instanceof Term.ColumnName column) {
            return Optional.of(column.name());
        }
        if (term instanceof Term.Call call) {
            return Optional.of(call.name());
        }
        if (term instanceof Term.Cast cast) {
            return ownName(cast.operand());
        }
        if (term instanceof Term.Case choice) {
            return ownName(choice.otherwise());
        }

        if (term instanceof Term.Clock clock) {
            return Optional.of(clock.name());
        }
        if (term instanceof Term.Subquery subquery) {
            return Optional.of(context.nameOf(subquery));
        }
        if (term instanceof Term.Exists) {
            return Optional.of("exists");
        }
        if (term instanceof Term.Grouping) {
            return Optional.of("grouping");
        }
        return term instanceof Term.ArrayOf || term instanceof Term.ArrayOfQuery
                ? Optional.of("array")
                : Optional.empty();
    }

    private static String catalogName(Type type) {
        return switch (type.kind()) {
            case BOOLEAN -> "bool";
            case SMALLINT -> "int2";
            case INTEGER -> "int4";
            case BIGINT -> "int8";
            case REAL -> "float4";
            case DOUBLE -> "float8";
            case CHAR -> "bpchar";
            case ARRAY -> catalogName(type.elementType());
            case ENUM, OTHER -> type.toString().replaceFirst("^.*\\.", "").replace("\"", "");
            default -> type.kind().name().toLowerCase(Locale.ROOT);
        };
    }
}
