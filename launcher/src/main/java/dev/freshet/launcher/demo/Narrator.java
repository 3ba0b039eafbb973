package dev.freshet.launcher.demo;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.Table;
import java.util.function.Supplier;

/** Tells what the demo does. A supplier gives a statement's answer, or throws its {@link FreshetException}. */
interface Narrator {
    void starting();

    void ready(String definitions, String url, String shopUrl);

    /** Says whether the step succeeded. */
    boolean step(int number, Step step, Supplier<Table> answer);

    void frame(Supplier<Table> view, Traffic.Reads reads);
}
