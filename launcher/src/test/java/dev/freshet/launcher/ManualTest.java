package dev.freshet.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual against the code, with no server. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final List<String> COMMANDS = List.of("demo", "serve", "sql", "status", "watch");
    /** The launcher tells these to the services; they are not the user's to set. */
    private static final Set<String> INTERNAL = Set.of("freshet.store-place", "freshet.demo");

    @Test
    void everySettingIsOnAPageThatOperationsLinksTo() throws Exception {
        String operations = Files.readString(ROOT.resolve("docs/operations.md"));
        String section = operations.split("\n## Settings\n", 2)[1].split("\n## ", 2)[0];
        List<String> pages = new ArrayList<>(List.of(section));
        for (MatchResult link : find("\\]\\(([\\w-]+\\.md)", section)) {
            pages.add(Files.readString(ROOT.resolve("docs").resolve(link.group(1))));
        }

        Set<String> settings = settings();

        assertThat(settings).contains("freshet.lease", "freshet.plugin.rows", "freshet.clone", "freshet.token");
        assertThat(settings)
                .filteredOn(setting -> !INTERNAL.contains(setting))
                .filteredOn(setting -> pages.stream().noneMatch(page -> describes(page, setting)))
                .as("undocumented settings")
                .isEmpty();
    }

    @Test
    void everyCommandOfEveryPageHasTheOptionsThatItIsGiven() throws IOException {
        List<String> checked = new ArrayList<>();
        for (String page : Guide.pages()) {
            for (Guide.Block block : Guide.blocks(page)) {
                String text = block.text().replace("\\\n", "").replaceAll("'[^']*'|\"[^\"]*\"", "");
                for (MatchResult call : find("(?:\\.|bin)/freshet ([a-z]+)([^#|&;\\n]*)", text)) {
                    assertThat(call.group(1)).as("%s", page).isIn(COMMANDS);
                    // One with a dot is a property.
                    List<String> given = find(" --([a-z-]+)(?![a-z.-])", call.group(2)).stream()
                            .map(option -> option.group(1))
                            .toList();
                    assertThat(given).as("%s: %s", page, call.group()).isSubsetOf(options(call.group(1)));
                    checked.addAll(given);
                }
            }
        }
        assertThat(checked).contains("as-of", "store");
    }

    @Test
    void theListOfCommandsThatAreNotRunIsCurrent() throws IOException {
        List<String> printed = new ArrayList<>();
        for (String page : Guide.pages()) {
            Guide.blocks(page)
                    .forEach(block -> block.lines().stream().map(NotRun::plain).forEach(printed::add));
        }

        assertThat(NotRun.COMMANDS).as("not-run.txt").isSubsetOf(printed);
        assertThat(printed).filteredOn(NotRun::mustList).isNotEmpty().isSubsetOf(NotRun.COMMANDS);
    }

    private static boolean describes(String page, String setting) {
        String name = setting.substring("freshet.".length());
        String variable = setting.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
        String spelled = Stream.of(setting, "--" + name, variable)
                .map(each -> Pattern.quote(each).replace("*", "\\E[^.`]+\\Q"))
                .reduce((a, b) -> a + "|" + b)
                .orElseThrow();
        if (!find("`(" + spelled + ")[` =]", page).isEmpty()) {
            return true;
        }
        // A table may give the names under a prefix that its page states once.
        int dot = setting.lastIndexOf('.');
        return name.contains(".")
                && page.contains(setting.substring(0, dot).replace(".*", ""))
                && !find("(?m)^\\|[^|]*`" + setting.substring(dot + 1) + "`", page)
                        .isEmpty();
    }

    /** The commands' options, the records that are bound, and the properties that are read one by one. */
    private static Set<String> settings() throws IOException, ClassNotFoundException {
        Set<String> settings = new TreeSet<>();
        COMMANDS.forEach(command -> options(command).forEach(option -> settings.add("freshet." + option)));
        Map<String, String> classes = new HashMap<>();
        StringBuilder code = new StringBuilder();
        for (Path file : files(".*/src/main/java/.*\\.java")) {
            String name = file.toString().replaceAll(".*/src/main/java/|\\.java$", "");
            classes.put(name.replaceFirst(".*/", ""), name.replace('/', '.'));
            code.append(Files.readString(file));
        }
        for (MatchResult read : find("(?:Property\\(\\s*\"|\\$\\{)(freshet\\.[a-z.-]+)", code)) {
            settings.add(read.group(1));
        }
        for (MatchResult bound : find("\\.bind\\w*\\(\\s*\"(freshet[a-z.-]*)\",\\s*(\\w+)\\.class", code)) {
            addLeaves(
                    settings,
                    bound.group(1),
                    Class.forName(classes.getOrDefault(bound.group(2), "java.lang." + bound.group(2))));
        }
        assertThat(code).as("this test knows no other way to bind").doesNotContain("@ConfigurationProperties");
        return settings;
    }

    private static void addLeaves(Set<String> settings, String name, Type type) {
        if (type instanceof Class<?> record && record.isRecord()) {
            for (RecordComponent part : record.getRecordComponents()) {
                String dashed = part.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
                addLeaves(settings, name + "." + dashed, part.getGenericType());
            }
        } else if (type instanceof ParameterizedType map && map.getRawType() == Map.class) {
            addLeaves(settings, name + ".*", map.getActualTypeArguments()[1]);
        } else {
            settings.add(name);
        }
    }

    private static List<String> options(String command) {
        return find(
                        "(?m)^ {2,6}(?:-\\w, )?--([a-z-]+)",
                        new Cli(Map.of()).run(command, "--help").ok())
                .stream()
                .map(option -> option.group(1))
                .toList();
    }

    private static List<Path> files(String pattern) throws IOException {
        try (Stream<Path> paths = Files.walk(ROOT)) {
            return paths.filter(path -> path.toString().matches(pattern))
                    .filter(path -> !path.toString().matches(".*/(target|benchmarks|clients)/.*"))
                    .toList();
        }
    }

    private static List<MatchResult> find(String pattern, CharSequence text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }
}
