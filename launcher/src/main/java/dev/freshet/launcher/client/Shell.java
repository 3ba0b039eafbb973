package dev.freshet.launcher.client;

import dev.freshet.launcher.client.shell.LineEditor;
import dev.freshet.launcher.client.shell.Names;
import dev.freshet.launcher.console.ErrorText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads statements as they are typed, and runs each at its semicolon. */
final class Shell {
    /** Within a statement, quit and exit may be the names of columns. */
    private static final Pattern QUIT = Pattern.compile("(?is)\\s*(quit|exit)\\s*;?\\s*|(.*\\n)?\\s*\\\\q\\s*;?\\s*");

    private static final Pattern SHORTCUT = Pattern.compile("(?is)\\s*(\\\\.*|help\\s*;?\\s*)");
    private static final Pattern DESCRIBE = Pattern.compile("\\s*\\\\d(?:\\s+(.*?))?\\s*;?\\s*");
    private static final String HELP = """
            A statement runs at its semicolon. Tab completes names, Up and Ctrl-R recall, and Ctrl-C cancels.
              \\d        list the relations
              \\d NAME   list a relation's columns
              \\q        leave, as Ctrl-D does""";

    private final Session session;
    private final Names names;
    private final LineEditor editor;
    private boolean saving = true;

    Shell(Session session, org.jline.terminal.Terminal device, Path history) {
        this.session = session;
        this.names = new Names(query -> session.client().lookUp(query).table().rows());
        this.editor = new LineEditor(device, history, names, Shell::isFinished);
    }

    void run() {
        session.terminal().out().println("End each statement with a semicolon. \\? gives help, and \\q leaves.");
        Thread runner = Thread.currentThread();
        editor.onInterrupt(() -> {
            runner.interrupt();
            session.client().cancel();
        });
        for (String input = editor.read(); input != null && !QUIT.matcher(input).matches(); input = editor.read()) {
            boolean shortcut = SHORTCUT.matcher(input).matches();
            Script script = Script.of(shortcut ? expand(input) : input);
            boolean succeeded = session.run(script);
            // A Ctrl-C is spent on the statement that it came in.
            var unused = Thread.interrupted();
            names.forget();
            save(shortcut || succeeded || script.requests().stream().allMatch(Script.Request::query));
        }
    }

    private static boolean isFinished(String input) {
        return QUIT.matcher(input).matches()
                || SHORTCUT.matcher(input).matches()
                || Script.of(input).complete();
    }

    /** The SQL that a shortcut stands for. Any that is not known prints the help. */
    private String expand(String shortcut) {
        Matcher describe = DESCRIBE.matcher(shortcut);
        if (!describe.matches()) {
            session.terminal().out().println(HELP);
            return "";
        }
        String name = describe.group(1);
        if (name == null || name.isEmpty()) {
            return "SELECT \"schema\", name, kind, status, row_count FROM freshet.relations ORDER BY 1, 2";
        }
        return "SELECT name, type FROM freshet.columns WHERE " + Names.matching(name) + " ORDER BY position";
    }

    private void save(boolean wellFormed) {
        try {
            if (saving) {
                editor.save(wellFormed);
            }
        } catch (IOException e) {
            saving = false;
            session.terminal().err().println(ErrorText.notice("the history cannot be saved: " + e.getMessage()));
        }
    }
}
