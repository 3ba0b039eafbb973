package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.ErrorText;
import dev.freshet.launcher.console.Table;
import dev.freshet.launcher.console.Terminal;
import java.util.Map;

/**
 * Runs scripts, printing answers to the output, and notices and errors to the error stream.
 *
 * @param fields what every request holds besides its SQL
 */
record Session(Client client, Map<String, Object> fields, boolean json, Terminal terminal) {
    /** Stops at the first failure, and says whether there was none. */
    boolean run(Script script) {
        for (Script.Request request : script.requests()) {
            try {
                if (json) {
                    terminal.out().println(client.runForJson(script.sql(request), fields));
                } else {
                    print(client.run(script.sql(request), fields), request.query());
                }
            } catch (FreshetException e) {
                if (e.code() == ErrorCode.SERVICE_UNAVAILABLE) {
                    terminal.err().println(ErrorText.oneLine(e));
                } else {
                    ErrorText.inScript(e, script.text(), request.start()).forEach(terminal.err()::println);
                }
                return false;
            }
        }
        return true;
    }

    private void print(Answer answer, boolean query) {
        answer.notices().forEach(notice -> terminal.err().println(ErrorText.notice(notice)));
        Table table = answer.table();
        if (!table.headings().isEmpty()) {
            terminal.out().println(String.join("\n", table.lines()));
        }
        if (query) {
            int count = table.rows().size();
            terminal.out().println("(" + count + (count == 1 ? " row)" : " rows)"));
        } else {
            terminal.out().println(Boolean.TRUE.equals(fields.get("dryRun")) ? "Dry run: nothing changed." : "OK");
        }
    }
}
