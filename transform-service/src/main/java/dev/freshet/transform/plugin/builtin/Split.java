package dev.freshet.transform.plugin.builtin;

import dev.freshet.plugin.Call;
import dev.freshet.plugin.Column;
import dev.freshet.plugin.Plugin;
import dev.freshet.plugin.Transform;
import java.util.List;
import java.util.Set;

/** A row for each piece of delimited text, as {@code string_to_table} gives. */
public final class Split implements Plugin {
    @Override
    public String name() {
        return "split";
    }

    @Override
    public Set<String> parameters() {
        return Set.of("column", "delimiter", "ordinal");
    }

    @Override
    public Transform prepare(Call call) {
        String column = call.input(call.parameter("column"), String.class).name();
        String delimiter = call.optionalParameter("delimiter").orElse(",");
        if (delimiter.isEmpty()) {
            throw new IllegalArgumentException("parameter \"delimiter\" must not be empty");
        }
        Ordinal ordinal = Ordinal.of(call);
        String piece = pieceColumn(call, ordinal);
        return (input, output) -> {
            String text = input.text(column);
            if (text == null || text.isEmpty()) {
                return;
            }
            int start = 0;
            for (long position = 1; start <= text.length(); position++) {
                int found = text.indexOf(delimiter, start);
                int end = found < 0 ? text.length() : found;
                ordinal.emit(output.setText(piece, text.substring(start, end)), position);
                start = end + delimiter.length();
            }
        };
    }

    /** The one returned column that nothing else fills. */
    private static String pieceColumn(Call call, Ordinal ordinal) {
        List<String> unfilled = call.outputs().stream()
                .map(Column::name)
                .filter(name -> !call.hasInput(name) && !name.equals(ordinal.column()))
                .toList();
        if (unfilled.size() != 1) {
            throw new IllegalArgumentException(
                    "RETURNS needs one column that is not in the select list, such as \"value\", to hold the pieces, but has "
                            + (unfilled.isEmpty() ? "none" : '"' + String.join("\" and \"", unfilled) + '"'));
        }
        return unfilled.get(0);
    }
}
