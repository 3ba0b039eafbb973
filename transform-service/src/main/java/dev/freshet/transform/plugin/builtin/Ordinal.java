package dev.freshet.transform.plugin.builtin;

import dev.freshet.plugin.Call;
import dev.freshet.plugin.Output;
import org.jspecify.annotations.Nullable;

/** The parameter {@code ordinal}, which names a column that numbers the rows of each input row from 1. */
record Ordinal(@Nullable String column) {
    static Ordinal of(Call call) {
        return new Ordinal(call.optionalParameter("ordinal")
                .map(name -> call.output(name, Number.class).name())
                .orElse(null));
    }

    void emit(Output output, long position) {
        if (column != null) {
            output.set(column, position);
        }
        output.emit();
    }
}
