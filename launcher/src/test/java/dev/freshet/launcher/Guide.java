package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.launcher.harness.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A page of the manual, followed from top to bottom: its {@code sh} blocks go to a shell, and its {@code sql} blocks to
 * {@code freshet sql}. Each command must succeed unless it is {@link NotRun}, so one that is added to the page is run
 * with no change to the test.
 */
final class Guide {
    private static final Path ROOT = Path.of("..");
    private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```");
    private static final Pattern FEED = Pattern.compile("\\./freshet watch .*|curl -N .*");
    private static final Pattern SERVER = Pattern.compile("(\\./freshet serve.*?) *&");
    private static final Pattern EXPORT = Pattern.compile("export (\\w+)=.*");
    private static final Pattern ROW = Pattern.compile("\"change\"|Z \\|");

    private final String page;
    private final Deque<Block> blocks;
    private final Checkout checkout;
    private final Cli cli;
    private final UnaryOperator<String> adapt;

    record Block(String language, String text) {
        /** Its lines, of which one that is continued is joined with the next. */
        List<String> lines() {
            return text.replace("\\\n", "").lines().toList();
        }
    }

    /** @param adapt puts the test's addresses and times in place of the page's */
    Guide(String page, Checkout checkout, Cli cli, UnaryOperator<String> adapt) throws IOException {
        this.page = page;
        this.blocks = new ArrayDeque<>(blocks(page));
        this.checkout = checkout;
        this.cli = cli;
        this.adapt = adapt;
    }

    /** Every page, by its path in the checkout. */
    static List<String> pages() throws IOException {
        List<String> pages = new ArrayList<>(List.of("README.md"));
        for (String folder : List.of("docs", "examples")) {
            try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
                files.map(file -> ROOT.relativize(file).toString())
                        .filter(name -> name.endsWith(".md"))
                        .sorted()
                        .forEach(pages::add);
            }
        }
        return pages;
    }

    static List<Block> blocks(String page) throws IOException {
        return FENCE.matcher(Files.readString(ROOT.resolve(page)))
                .results()
                .map(fence -> new Block(fence.group(1), fence.group(2)))
                .filter(block -> block.language.equals("sh") || block.language.equals("sql"))
                .toList();
    }

    /** Runs the blocks up to and including the next that holds a text, and gives that one's output. */
    String runThrough(String text) throws IOException {
        return run(runUpTo(text));
    }

    /** Runs the blocks before the next that holds a text, and gives that one for the caller to run elsewhere. */
    String take(String text) throws IOException {
        return adapt.apply(runUpTo(text).text);
    }

    void runRest() throws IOException {
        while (!blocks.isEmpty()) {
            run(blocks.remove());
        }
    }

    private Block runUpTo(String text) throws IOException {
        assertThat(blocks).as(page).anyMatch(block -> block.text.contains(text), "holds " + text);
        while (!blocks.element().text.contains(text)) {
            run(blocks.remove());
        }
        return blocks.remove();
    }

    private String run(Block block) throws IOException {
        try {
            return block.language.equals("sh")
                    ? runShell(block)
                    : cli.pipe(adapt.apply(block.text), "sql", "--timeout=120").ok();
        } catch (AssertionError e) {
            throw new AssertionError("in " + page + ":\n" + block.text + e.getMessage(), e);
        }
    }

    /** A server is left running, and a feed is stopped once it has shown a row. */
    private String runShell(Block block) throws IOException {
        StringBuilder output = new StringBuilder();
        StringBuilder pending = new StringBuilder();
        for (String printed : block.lines()) {
            if (NotRun.lists(printed)) {
                continue;
            }
            assertThat(NotRun.mustList(printed))
                    .as("missing from not-run.txt: " + printed)
                    .isFalse();
            String line = adapt.apply(printed);
            var export = EXPORT.matcher(line);
            var server = SERVER.matcher(line);
            if (export.matches()) {
                output.append(runPending(pending));
                checkout.export(
                        export.group(1),
                        checkout.start(line + "\nprintf %s \"$" + export.group(1) + "\"")
                                .finish());
            } else if (server.matches()) {
                output.append(runPending(pending));
                checkout.start("exec " + server.group(1)).awaitOutput(log -> log.contains("is listening"));
            } else if (FEED.matcher(line).matches()) {
                output.append(runPending(pending));
                output.append(checkout.start("exec " + line)
                        .awaitOutput(ROW.asPredicate())
                        .stop());
            } else {
                pending.append(line).append('\n');
            }
        }
        return output + runPending(pending);
    }

    private String runPending(StringBuilder pending) throws IOException {
        String script = pending.toString();
        pending.setLength(0);
        return script.isEmpty() ? "" : checkout.start(script).finish();
    }
}
