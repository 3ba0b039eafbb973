package dev.freshet.sql.bind;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A WINDOW clause. */
final class NamedWindows {
    private final Map<String, Window> windows = new HashMap<>();

    NamedWindows(List<Select.NamedWindow> definitions) {
        for (Select.NamedWindow definition : definitions) {
            if (windows.put(definition.name(), resolve(definition.window())) != null) {
                throw Problems.invalid(
                        definition.window().position(), "window \"" + definition.name() + "\" is already defined");
            }
        }
    }

    /** The window, with all that it takes from the one that it names. */
    Window resolve(Window window) {
        if (window.base() == null) {
            return window;
        }
        String name = "window \"" + window.base() + "\"";
        int position = window.position();
        Window base = windows.get(window.base());
        if (base == null) {
            throw Problems.at(position, ErrorCode.UNKNOWN_NAME, name + " does not exist");
        }
        if (window.bare()) {
            return base;
        }
        if (!window.partition().isEmpty()) {
            throw Problems.invalid(position, "cannot override PARTITION BY clause of " + name);
        }
        if (!window.order().isEmpty() && !base.order().isEmpty()) {
            throw Problems.invalid(position, "cannot override ORDER BY clause of " + name);
        }
        if (base.frame() != null) {
            throw Problems.invalid(position, "cannot copy " + name + " because it has a frame clause");
        }
        return new Window(
                null,
                false,
                base.partition(),
                window.order().isEmpty() ? base.order() : window.order(),
                window.frame(),
                position);
    }
}
