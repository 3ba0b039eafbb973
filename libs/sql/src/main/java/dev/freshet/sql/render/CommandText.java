package dev.freshet.sql.render;

import static dev.freshet.sql.render.Quoting.identifier;

import dev.freshet.model.catalog.OnError;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.SubsourceOptions;
import dev.freshet.model.catalog.ViewRunner;
import dev.freshet.model.command.ColumnExport;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectName;
import dev.freshet.model.command.TableExport;
import dev.freshet.model.command.Transformation;
import dev.freshet.model.upstream.Decoding;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Commands as SQL, with no closing semicolon. */
public final class CommandText {
    private static final String REDACTED = "********";
    private static final Pattern PASSWORD_PARAMETER = Pattern.compile("(?i)(password\\s*=)[^&]*");

    private CommandText() {}

    /** SQL that parses back to the command. It shows any secret that the command holds. */
    public static String render(Command command) {
        if (command instanceof Command.CreateSchema schema) {
            return create("SCHEMA", schema.ifTaken()) + identifier(schema.name());
        }
        if (command instanceof Command.CreateSecret secret) {
            return secret(secret, secret.value());
        }
        if (command instanceof Command.CreateSecretFromFile secret) {
            return create("SECRET", secret.ifTaken()) + identifier(secret.name()) + " FROM FILE "
                    + Quoting.literal(secret.file());
        }
        if (command instanceof Command.CreateSource source) {
            return source(source, source.url());
        }
        if (command instanceof Command.SetSourcePaused alter) {
            return alterSource(alter.name(), alter.paused() ? "PAUSE" : "RESUME");
        }
        if (command instanceof Command.ResyncSource resync) {
            return alterSource(resync.name(), "RESYNC");
        }
        if (command instanceof Command.SetSourceUrl move) {
            return alterSource(move.name(), "SET URL " + Quoting.literal(move.url()));
        }
        if (command instanceof Command.DropSourceTable drop) {
            return alterSource(
                    drop.source(), "DROP TABLE " + Quoting.name(drop.subsource()) + (drop.cascade() ? " CASCADE" : ""));
        }
        if (command instanceof Command.CreateSubsource subsource) {
            return subsource(subsource);
        }
        if (command instanceof Command.RebuildSubsource rebuild) {
            return alterSubsource(rebuild.name(), "REBUILD");
        }
        if (command instanceof Command.SetSubsourceOptions set) {
            return alterSubsource(set.name(), options("SET", choice("on_error", set.onError()), retain(set.retain())));
        }
        if (command instanceof Command.SetViewOptions set) {
            return "ALTER MATERIALIZED VIEW " + Quoting.name(set.name()) + " " + options("SET", retain(set.retain()));
        }
        if (command instanceof Command.CreateView view) {
            return create("MATERIALIZED VIEW", view.ifTaken()) + Quoting.name(view.name())
                    + (view.columnNames().isEmpty() ? "" : " " + identifiers(view.columnNames()))
                    + options(" WITH", runner(view.runner()), retain(view.retain())) + " AS " + view.query();
        }
        if (command instanceof Command.CreateIndex index) {
            return create("INDEX", index.ifTaken()) + (index.name() == null ? "" : identifier(index.name()) + " ")
                    + "ON " + Quoting.name(index.relation()) + " " + identifiers(index.columns());
        }
        if (command instanceof Command.CreateAlias alias) {
            return create("ALIAS", alias.ifTaken()) + Quoting.name(alias.name()) + " FOR "
                    + TargetText.render(alias.target());
        }
        if (command instanceof Command.SetAlias alias) {
            return "ALTER ALIAS " + Quoting.name(alias.name()) + " SET " + TargetText.render(alias.target());
        }
        if (command instanceof Command.RollbackAlias alias) {
            return "ALTER ALIAS " + Quoting.name(alias.name()) + " ROLLBACK";
        }
        if (command instanceof Command.ServeMember serve) {
            return "-- alias \"" + serve.name() + "\" serves \"" + serve.member() + "\": " + serve.reason();
        }
        if (command instanceof Command.Compact compact) {
            return "COMPACT " + (compact.names().isEmpty() ? "ALL" : list(compact.names(), Quoting::name))
                    + time("TO", compact.time());
        }
        if (command instanceof Command.CreateHold hold) {
            return create("HOLD", hold.ifTaken()) + identifier(hold.name()) + " ON " + list(hold.on(), Quoting::name)
                    + time("AT", hold.time());
        }
        if (command instanceof Command.AdvanceHold advance) {
            return "ALTER HOLD " + identifier(advance.name()) + " ADVANCE" + time("TO", advance.time());
        }
        if (command instanceof Command.Rename rename) {
            return rename(rename);
        }
        return drop((Command.Drop) command);
    }

    /** As {@link #render}, with a secret's value and any password in a URL blotted out: fit for a log. */
    public static String renderRedacted(Command command) {
        if (command instanceof Command.CreateSecret secret) {
            return secret(secret, REDACTED);
        }
        if (command instanceof Command.CreateSource source) {
            return source(source, redact(source.url()));
        }
        if (command instanceof Command.SetSourceUrl move) {
            return render(new Command.SetSourceUrl(move.name(), redact(move.url())));
        }
        return render(command);
    }

    private static String alterSource(String name, String action) {
        return "ALTER SOURCE " + identifier(name) + " " + action;
    }

    private static String alterSubsource(QualifiedName name, String action) {
        return "ALTER SUBSOURCE " + Quoting.name(name) + " " + action;
    }

    private static String time(String keyword, @Nullable Long time) {
        return time == null ? "" : " " + keyword + " " + time;
    }

    /** The options that are not empty, after a keyword; or nothing. */
    private static String options(String keyword, String... options) {
        StringJoiner sql = new StringJoiner(", ", keyword + " (", ")").setEmptyValue("");
        Stream.of(options).filter(option -> !option.isEmpty()).forEach(sql::add);
        return sql.toString();
    }

    private static String retain(@Nullable Retention retain) {
        return retain == null ? "" : "retain = " + Quoting.literal(retain.toString());
    }

    private static String runner(ViewRunner runner) {
        return runner.onFlink() ? choice("runner", runner.kind()) + ", parallelism = " + runner.parallelism() : "";
    }

    private static String choice(String option, @Nullable Enum<?> choice) {
        return choice == null
                ? ""
                : option + " = " + Quoting.literal(choice.name().toLowerCase(Locale.ROOT));
    }

    /** Takes too much rather than too little, since the URL may be malformed and its password not escaped. */
    private static String redact(String url) {
        String rest = url;
        int scheme = url.indexOf("://");
        int colon = url.indexOf(':', scheme < 0 ? 0 : scheme + 1);
        int at = url.lastIndexOf('@');
        if (colon >= 0 && colon < at) {
            boolean atIsInParameter =
                    PASSWORD_PARAMETER.matcher(url).region(colon, at).find();
            rest = url.substring(0, colon + 1) + REDACTED + (atIsInParameter ? "" : url.substring(at));
        }
        return PASSWORD_PARAMETER.matcher(rest).replaceAll("$1" + REDACTED);
    }

    private static String secret(Command.CreateSecret secret, String value) {
        return create("SECRET", secret.ifTaken()) + identifier(secret.name()) + " AS " + Quoting.literal(value);
    }

    private static String source(Command.CreateSource source, String url) {
        StringJoiner sql = new StringJoiner(" ");
        sql.add(create("SOURCE", source.ifTaken()) + identifier(source.name()));
        sql.add("FROM " + source.kind() + " " + Quoting.literal(url));
        StringJoiner options = new StringJoiner(", ", "WITH (", ")").setEmptyValue("");
        source.options().secrets().forEach((name, secret) -> options.add(name + " = SECRET " + identifier(secret)));
        source.options().plain().forEach((name, value) -> options.add(name + " = " + Quoting.literal(value)));
        if (options.length() > 0) {
            sql.add(options.toString());
        }
        if (source.allTables()) {
            sql.add("FOR ALL TABLES");
        } else if (!source.tables().isEmpty()) {
            sql.add("FOR TABLES (" + list(source.tables(), table -> table(table, source.intoSchema())) + ")");
        }
        if (source.intoSchema() != null) {
            sql.add("INTO " + identifier(source.intoSchema()));
        }
        return sql.toString();
    }

    private static String table(TableExport export, @Nullable String into) {
        QualifiedName table = export.table();
        QualifiedName subsource = export.subsource();
        if (export.equals(TableExport.of(table, into))) {
            return Quoting.fullName(table);
        }
        boolean schemaImplied = subsource.schema().equals(into == null ? QualifiedName.DEFAULT_SCHEMA : into);
        return Quoting.fullName(table) + " AS "
                + (schemaImplied ? identifier(subsource.name()) : Quoting.fullName(subsource));
    }

    private static String subsource(Command.CreateSubsource subsource) {
        return create("SUBSOURCE", subsource.ifTaken()) + Quoting.name(subsource.name())
                + options(subsource.options(), subsource.retain())
                + " AS SELECT " + list(subsource.columns(), CommandText::column)
                + " FROM " + identifier(subsource.source()) + "." + Quoting.fullName(subsource.table())
                + (subsource.where() == null
                        ? ""
                        : " WHERE " + subsource.where().sql())
                + (subsource.transformation() == null ? "" : transformation(subsource.transformation()));
    }

    private static String options(SubsourceOptions options, @Nullable Retention retain) {
        Decoding decoding = options.decoding();
        return options(
                " WITH",
                decoding == null ? "" : choice("envelope", decoding.envelope()),
                decoding == null ? "" : choice("key_format", decoding.key()),
                decoding == null ? "" : choice("value_format", decoding.value()),
                options.onError() == OnError.SKIP ? choice("on_error", options.onError()) : "",
                options.partitions() > 1 ? "partitions = " + options.partitions() : "",
                options.partitionBy() == null ? "" : "partition_by = " + Quoting.literal(options.partitionBy()),
                retain(retain));
    }

    private static String transformation(Transformation call) {
        StringJoiner parameters = new StringJoiner(", ", " (", ")").setEmptyValue("");
        call.parameters().forEach((name, value) -> parameters.add(identifier(name) + " = " + Quoting.literal(value)));
        return " TRANSFORM USING " + identifier(call.plugin()) + parameters + " RETURNS ("
                + list(call.returns(), column -> identifier(column.name()) + " " + column.type()) + ")";
    }

    private static String column(ColumnExport column) {
        return column.value().sql() + (column.alias() == null ? "" : " AS " + identifier(column.alias()));
    }

    private static String rename(Command.Rename rename) {
        QualifiedName from = rename.object().qualifiedName();
        return "ALTER " + rename.object().kind().words().toUpperCase(Locale.ROOT) + " " + Quoting.name(from)
                + " RENAME TO "
                + (from.schema().equals(rename.to().schema())
                        ? identifier(rename.to().name())
                        : Quoting.fullName(rename.to()));
    }

    private static String drop(Command.Drop drop) {
        ObjectName object = drop.object();
        return "DROP " + object.kind().words().toUpperCase(Locale.ROOT) + (drop.ifExists() ? " IF EXISTS " : " ")
                + (object.kind().inSchema() ? Quoting.name(object.qualifiedName()) : identifier(object.name()))
                + (drop.cascade() ? " CASCADE" : "");
    }

    private static String create(String kind, IfTaken ifTaken) {
        return switch (ifTaken) {
            case FAIL -> "CREATE " + kind + " ";
            case SKIP -> "CREATE " + kind + " IF NOT EXISTS ";
            case REPLACE -> "CREATE OR REPLACE " + kind + " ";
        };
    }

    private static String identifiers(List<String> names) {
        return "(" + list(names, Quoting::identifier) + ")";
    }

    private static <T> String list(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", "));
    }
}
