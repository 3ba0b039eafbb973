package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.model.catalog.ViewRunner;
import dev.freshet.model.command.Durations;
import dev.freshet.sql.parse.SqlParser.OptionContext;
import dev.freshet.sql.parse.SqlParser.OptionListContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A list of {@code name = value}, read by name and checked as it is read. */
final class Options {
    private final Map<String, OptionContext> byName = new HashMap<>();

    Options(List<OptionContext> options) {
        for (OptionContext option : options) {
            if (byName.put(option.label().getText(), option) != null) {
                throw invalid(option, "is given twice");
            }
        }
    }

    /** A {@code WITH} list, which may be absent, and may have only the {@code known} options. */
    static Options of(@Nullable OptionListContext list, String... known) {
        return among(list == null ? List.of() : list.option(), known);
    }

    /** A list that may have only the {@code known} options. */
    static Options among(List<OptionContext> options, String... known) {
        for (OptionContext option : options) {
            String name = option.label().getText();
            if (!List.of(known).contains(name)) {
                FreshetException refusal = Refusals.unsupported("the option \"" + name + "\"", option);
                throw known.length == 0
                        ? refusal
                        : refusal.withHint("The options are " + String.join(", ", known) + ".");
            }
        }
        return new Options(options);
    }

    /** The {@code WITH} list of a source, which may be absent. */
    static SourceOptions<String> ofSource(@Nullable OptionListContext list, SourceKind kind) {
        Options options = of(list, kind.optionNames().toArray(String[]::new));
        Map<String, String> plain = new HashMap<>();
        Map<String, String> secrets = new HashMap<>();
        for (SourceKind.Option known : kind.options()) {
            String name = known.name();
            options.find(name).ifPresent(option -> {
                if (option.SECRET() != null && known.mayBeSecret()) {
                    secrets.put(name, option.name().getText());
                } else if (!known.mayBePlain()) {
                    throw invalid(option, "must name a secret")
                            .withHint("Run CREATE SECRET name AS '...', then write " + name + " = SECRET name.");
                } else if (text(option).isEmpty() || option.STRING() == null) {
                    throw invalid(option, "must be some text in single quotes");
                } else {
                    plain.put(name, text(option));
                }
            });
        }
        return new SourceOptions<>(plain, secrets);
    }

    /** The name of something, written as a string. */
    Optional<String> name(String name) {
        return find(name).map(option -> {
            if (option.STRING() == null || option.STRING().getText().isEmpty()) {
                throw invalid(option, "must be a name in single quotes");
            }
            return option.STRING().getText();
        });
    }

    Optional<Integer> integer(String name, int least, int most) {
        return find(name).map(option -> {
            String text = text(option);
            if (!text.matches("-?\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
                throw invalid(option, "must be a whole number from " + least + " to " + most);
            }
            return Integer.parseInt(text);
        });
    }

    Optional<Duration> duration(String name) {
        return find(name)
                .map(option ->
                        Durations.parse(text(option)).orElseThrow(() -> invalid(option, "must be " + Durations.FORMS)));
    }

    /** The option {@code retain}. */
    Optional<Retention> retention() {
        return find("retain")
                .map(option ->
                        Retention.parse(text(option)).orElseThrow(() -> invalid(option, "must be " + Retention.FORMS)));
    }

    /** The options {@code runner} and {@code parallelism}. */
    ViewRunner runner() {
        ViewRunner.Kind kind = choice("runner", ViewRunner.Kind.class).orElse(ViewRunner.Kind.LOCAL);
        Optional<OptionContext> parallelism = find("parallelism");
        if (kind != ViewRunner.Kind.FLINK && parallelism.isPresent()) {
            throw invalid(parallelism.get(), "applies only with runner = 'flink'");
        }
        return new ViewRunner(
                kind, integer("parallelism", 1, ViewRunner.MAX_PARALLELISM).orElse(1));
    }

    /** One of an enum's constants, written as a string in any case. */
    <E extends Enum<E>> Optional<E> choice(String name, Class<E> choices) {
        List<E> all = Arrays.asList(choices.getEnumConstants());
        return find(name)
                .map(option -> all.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(text(option)))
                        .findAny()
                        .orElseThrow(() -> invalid(
                                option,
                                all.stream()
                                        .map(choice -> "'" + choice.name().toLowerCase(Locale.ROOT) + "'")
                                        .collect(Collectors.joining(" or ", "must be ", "")))));
    }

    /** Every value, as text. */
    Map<String, String> texts() {
        return byName.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, entry -> text(entry.getValue())));
    }

    private Optional<OptionContext> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    private static String text(OptionContext option) {
        if (option.SECRET() != null) {
            throw invalid(option, "cannot be a secret");
        }
        return (option.MINUS() == null ? "" : "-") + option.getStop().getText();
    }

    private static FreshetException invalid(OptionContext option, String complaint) {
        return Refusals.invalid("the option \"" + option.label().getText() + "\" " + complaint, position(option));
    }
}
