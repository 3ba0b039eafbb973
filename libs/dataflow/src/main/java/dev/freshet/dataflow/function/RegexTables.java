package dev.freshet.dataflow.function;

import static dev.freshet.dataflow.function.Slots.TEXT;

import dev.freshet.columns.text.ArrayForm;
import dev.freshet.columns.value.ArrayValue;
import dev.freshet.columns.vector.BytesColumn;
import dev.freshet.dataflow.regex.Matches;
import dev.freshet.dataflow.regex.Regex;
import dev.freshet.dataflow.regex.RegexFlags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The table functions of regular expressions. A row's matches are all found first, so that a failure gives none. */
final class RegexTables {
    private static final String SPLIT = "regexp_split_to_table";
    private static final ArrayForm TEXTS = new ArrayForm(Slots.TEXTS.type());

    private RegexTables() {}

    static List<TableFunction> forms() {
        List<TableFunction> forms = new ArrayList<>();
        for (List<Slot> slots : List.<List<Slot>>of(List.of(TEXT, TEXT), List.of(TEXT, TEXT, TEXT))) {
            forms.add(TableFunction.of(
                    "regexp_matches",
                    slots,
                    Slots.TEXTS,
                    "The groups of the first match, or with the flag g of each.",
                    types -> matches()));
            forms.add(TableFunction.of(SPLIT, slots, TEXT, "The pieces between matches.", types -> pieces()));
        }
        return forms;
    }

    private static Function<Row, Cursor> matches() {
        Function<Row, Regex> regex = compiler();
        return row -> {
            boolean global = flags(row).global();
            BytesColumn.Builder found = new BytesColumn.Builder(1);
            Matches matches = regex.apply(row).search(row.copyString(0), 0);
            while ((global || found.size() == 0) && matches.next()) {
                BytesColumn.Builder groups = new BytesColumn.Builder(1);
                matches.groups().forEach(groups::appendString);
                TEXTS.append(ArrayValue.of(groups.build()), found);
                Sizes.checkValue(found.byteCount());
            }
            return Cursors.over(found.build());
        };
    }

    private static Function<Row, Cursor> pieces() {
        Function<Row, Regex> regex = compiler();
        return row -> {
            flags(row).once(SPLIT);
            BytesColumn.Builder pieces = new BytesColumn.Builder(1);
            regex.apply(row).split(row.copyString(0)).forEachRemaining(pieces::appendString);
            return Cursors.over(pieces.build());
        };
    }

    /** Compiles again only when the pattern or the flags change. */
    private static Function<Row, Regex> compiler() {
        Remembered<Map<RegexFlags, Regex>> compiled = new Remembered<>(1, row -> new HashMap<>());
        return row -> compiled.at(row)
                .computeIfAbsent(flags(row), flags -> RegexFunctions.compileForRow(row.copyString(1), flags));
    }

    private static RegexFlags flags(Row row) {
        return RegexFlags.parse(row.argumentCount() > 2 ? row.copyString(2) : "");
    }
}
