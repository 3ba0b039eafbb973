package dev.freshet.launcher.client;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.launcher.console.ErrorText;
import dev.freshet.launcher.console.Table;
import dev.freshet.launcher.console.Terminal;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs scripts, printing answers to the output, and notices and errors to the error stream.
 *
 * @param fields what every request holds besides its SQL
 * @param loadWait null unless catalog statements are to wait for what they load
 */
record Session(
        Client client,
        Map<String, Object> fields,
        boolean json,
        @Nullable LoadWait loadWait,
        Terminal terminal) {
    /** Stops at the first failure, and says whether there was none. Interrupting the thread counts as one. */
    boolean run(Script script) {
        for (Script.Request request : script.requests()) {
            String sql = script.sql(request);
            try {
                if (json) {
                    terminal.out().println(await(request, () -> client.runForJson(sql, fields)));
                } else {
                    print(await(request, () -> client.run(sql, fields)), request.query());
                }
            } catch (FreshetException e) {
                report(e, script, request);
                return false;
            }
        }
        return true;
    }

    private <T> T await(Script.Request request, Supplier<T> answer) {
        try (LoadBars bars = LoadBars.start(client, terminal)) {
            return loadWait == null || request.query() || dryRun() ? answer.get() : loadWait.after(answer);
        }
    }

    private void report(FreshetException failure, Script script, Script.Request request) {
        if (Thread.currentThread().isInterrupted()) {
            terminal.err().println(request.query() ? "Cancelled." : "Cancelled. The change may have been made.");
        } else if (json) {
            terminal.err().println(ErrorText.jsonInScript(failure, script.text(), request.start()));
        } else if (failure.code() == ErrorCode.SERVICE_UNAVAILABLE || failure.code() == ErrorCode.UNAUTHENTICATED) {
            terminal.err().println(ErrorText.oneLine(failure));
        } else {
            ErrorText.inScript(failure, script.text(), request.start()).forEach(terminal.err()::println);
        }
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
            terminal.out().println(dryRun() ? "Dry run: nothing changed." : "OK");
        }
    }

    private boolean dryRun() {
        return Boolean.TRUE.equals(fields.get("dryRun"));
    }
}
