package dev.freshet.model.catalog;

import java.util.List;

/** The kind of system that a source reads, and what a statement may say of it. */
public enum SourceKind {
    POSTGRES(Option.secret(SourceOptions.PASSWORD), Option.plain(SourceOptions.PUBLICATION)),
    MYSQL(Option.secret(SourceOptions.PASSWORD)),
    KAFKA(
            Option.plain("security_protocol"),
            Option.plain("sasl_mechanism"),
            Option.either("username"),
            Option.secret(SourceOptions.PASSWORD),
            Option.either("ssl_ca"),
            Option.either("ssl_certificate"),
            Option.secret("ssl_key"));

    /** An option of {@code CREATE SOURCE}, and how its value may be given. The connector checks the value. */
    public record Option(String name, boolean mayBePlain, boolean mayBeSecret) {
        static Option plain(String name) {
            return new Option(name, true, false);
        }

        static Option secret(String name) {
            return new Option(name, false, true);
        }

        static Option either(String name) {
            return new Option(name, true, true);
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Option> options;

    SourceKind(Option... options) {
        this.options = List.of(options);
    }

    public List<Option> options() {
        return options;
    }

    public List<String> optionNames() {
        return options.stream().map(Option::name).toList();
    }
}
