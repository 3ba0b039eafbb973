package dev.freshet.launcher.demo;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.JsonLine;
import dev.freshet.launcher.console.Table;
import java.io.PrintWriter;
import java.util.function.Supplier;

/** The demo for scripts: an object a line. */
record JsonNarrator(PrintWriter out) implements Narrator {
    @Override
    public void starting() {
        out.println(line("starting"));
    }

    @Override
    public void ready(String definitions, String url, String shopUrl) {
        out.println(line("ready").with("url", url).with("upstream", shopUrl).with("sql", definitions));
    }

    @Override
    public boolean step(int number, Step step, Supplier<Table> answer) {
        return print(line("step").with("number", number).with("sql", step.sql()), answer);
    }

    @Override
    public void frame(Supplier<Table> view, Traffic.Reads reads) {
        print(line("view").with("answered", reads.answered()).with("failed", reads.failed()), view);
    }

    private boolean print(JsonLine line, Supplier<Table> answer) {
        try {
            Table table = answer.get();
            line.with(
                    "columns",
                    table.headings().stream().map(Table.Heading::name).toList());
            out.println(line.with("rows", table.rows()));
            return true;
        } catch (FreshetException e) {
            out.println(line.with("error", e.detail()));
            return false;
        }
    }

    private static JsonLine line(String type) {
        return new JsonLine().with("type", type);
    }
}
