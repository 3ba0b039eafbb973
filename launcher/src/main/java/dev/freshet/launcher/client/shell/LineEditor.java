package dev.freshet.launcher.client.shell;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.CompletionMatcherImpl;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** Reads input of any number of lines, which is edited and recalled as a whole. */
public final class LineEditor {
    private final Terminal device;
    private final SavedHistory history;
    private final LineReader reader;

    /** Enter ends the input if it is {@code finished}, and otherwise begins a new line. */
    public LineEditor(Terminal device, Path historyFile, Names names, Predicate<String> finished) {
        this.device = device;
        this.history = new SavedHistory(historyFile);
        this.reader = LineReaderBuilder.builder()
                .appName("freshet")
                .terminal(device)
                .history(history)
                .completer(new Completion(names))
                .completionMatcher(new EveryOffer())
                .parser((line, cursor, context) -> {
                    if (context == Parser.ParseContext.ACCEPT_LINE && !finished.test(line)) {
                        throw new EOFError(-1, -1, "the statement goes on");
                    }
                    return Word.at(line, cursor);
                })
                .variable(LineReader.HISTORY_FILE, historyFile)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "     ... ")
                // In SQL, ! and \ mean what they say, and so do the blanks in a string.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
                .option(LineReader.Option.HISTORY_INCREMENTAL, false)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .build();
    }

    /** Null at the end of the input. Ctrl-C drops what has been typed. */
    public @Nullable String read() {
        while (true) {
            try {
                return reader.readLine("freshet> ");
            } catch (UserInterruptException e) {
                // It is the editor's own way to leave its read.
                var unused = Thread.interrupted();
            } catch (EndOfFileException e) {
                return null;
            }
        }
    }

    /** Says what Ctrl-C does between reads. */
    public void onInterrupt(Runnable action) {
        device.handle(Terminal.Signal.INT, signal -> action.run());
    }

    /** Writes the last input to the history's file, unless it may hold a secret. */
    public void save(boolean wellFormed) throws IOException {
        history.saveLast(wellFormed);
    }

    /** {@link Completion} has matched its offers already, and unlike the editor it sees through quotes. */
    private static final class EveryOffer extends CompletionMatcherImpl {
        @Override
        public List<Candidate> matches(List<Candidate> candidates) {
            matchers = new ArrayList<>(List.of(simpleMatcher(offer -> true)));
            return super.matches(candidates);
        }
    }
}
