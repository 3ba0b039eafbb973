package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.SourceOptions;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.model.command.TableExport;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The statements on sources and subsources. One that lacks a description of its upstream changes nothing and returns
 * the request for it.
 */
final class Sources {
    private final Draft draft;
    private final Inputs inputs;
    private final Set<Long> resynced = new HashSet<>();

    Sources(Draft draft, Inputs inputs) {
        this.draft = draft;
        this.inputs = inputs;
    }

    /** To replace a source changes its address and adds the tables that it lacks. It keeps its stream and its subsources. */
    Optional<DescribeRequest> create(Command.CreateSource command) {
        if (!draft.claim(ObjectName.of(ObjectKind.SOURCE, command.name()), command.ifTaken())) {
            return Optional.empty();
        }
        Source old = draft.catalog().source(command.name()).orElse(null);
        if (old != null) {
            requireSameStream(old, command);
        }
        SourceUrl url = SourceUrl.parse(command.kind(), command.url());
        Secret password = passwordOf(command, url, old);
        SourceOptions<Secret> options = command.options().map(this::secret).withPassword(password);
        LongFunction<Source> wanted = id -> new Source(
                id,
                command.name(),
                command.kind(),
                url.withoutPassword(),
                old != null && old.paused(),
                options.map(Secret::id));
        List<TableExport> exports = command.tables().stream()
                .filter(export -> old == null || !new SourceTables(draft, old).has(export))
                .toList();
        boolean newPassword =
                password != null && !draft.catalog().all(Secret.class).contains(password);
        if (old != null
                && old.equals(wanted.apply(old.id()))
                && !newPassword
                && exports.isEmpty()
                && !command.allTables()) {
            noticeUnlisted(old, command);
            return Optional.empty();
        }
        Function<TableExport, TableName> nameOf = export -> TableNames.resolve(command.kind(), export.table(), null);
        List<TableName> named = exports.stream().map(nameOf).distinct().toList();
        DescribeRequest request = new DescribeRequest(
                command.kind(),
                url.withoutPassword(),
                options.map(Secret::sealed),
                command.allTables() ? null : named,
                old == null ? null : storedId(old));
        Description upstream = inputs.description(request).orElse(null);
        if (upstream == null) {
            return Optional.of(request);
        }

        upstream.notices().forEach(draft::notice);
        if (password != null && newPassword) {
            draft.redefine(password);
        }
        Source source = wanted.apply(old == null ? draft.nextId() : old.id());
        if (!source.equals(old)) {
            draft.redefine(source);
        }
        if (command.intoSchema() != null) {
            draft.ensureSchema(command.intoSchema());
        }
        if (command.allTables()) {
            SourceTables followed = new SourceTables(draft, source);
            for (UpstreamTable table : upstream.tables().stream()
                    .filter(each -> !followed.has(each))
                    .toList()) {
                follow(
                        source,
                        table,
                        TableExport.of(TableNames.of(table), command.intoSchema())
                                .subsource(),
                        false);
            }
        }
        for (TableExport export : exports) {
            follow(source, upstream.tables().get(named.indexOf(nameOf.apply(export))), export.subsource(), true);
        }
        if (old != null) {
            Drops.dropOwnSecret(draft, old);
            noticeUnlisted(source, command);
        }
        return Optional.empty();
    }

    private static void requireSameStream(Source old, Command.CreateSource command) {
        if (old.kind() != command.kind()
                || !Objects.equals(
                        old.options().plain().get(SourceOptions.PUBLICATION),
                        command.options().plain().get(SourceOptions.PUBLICATION))) {
            throw new FreshetException(
                            ErrorCode.INVALID_STATEMENT,
                            ObjectNames.of(old) + " cannot change its "
                                    + (old.kind() == command.kind() ? "publication" : "kind"))
                    .withHint("Make a second source, and swap aliases over to its subsources.");
        }
    }

    private void noticeUnlisted(Source source, Command.CreateSource command) {
        if (!command.tables().isEmpty()) {
            for (Subsource kept : new SourceTables(draft, source).beyond(command.tables())) {
                draft.notice(
                        ObjectNames.of(kept) + " is kept, though its table is not listed; DROP SUBSOURCE removes it");
            }
        }
    }

    Optional<DescribeRequest> create(Command.CreateSubsource command) {
        if (!draft.claim(ObjectName.of(ObjectKind.SUBSOURCE, command.name()), command.ifTaken())) {
            return Optional.empty();
        }
        Source source = source(command.source());
        TableName table = TableNames.resolve(
                source.kind(), command.table(), command.options().decoding());
        DescribeRequest request = upstreamOf(draft.catalog(), source, List.of(table), storedId(source));
        Description upstream = inputs.description(request).orElse(null);
        if (upstream == null) {
            return Optional.of(request);
        }
        upstream.notices().forEach(draft::notice);
        Exports.add(draft, source, upstream.tables().get(0), command);
        return Optional.empty();
    }

    /** A command that has run, with the password of its URL replaced by the secret that took it. */
    Command asStored(Command.CreateSource command) {
        SourceUrl url = SourceUrl.parse(command.kind(), command.url());
        return new Command.CreateSource(
                command.name(),
                command.kind(),
                url.withoutPassword(),
                url.password() == null
                        ? command.options()
                        : command.options().withPassword(ObjectNames.passwordSecret(command.name())),
                command.allTables(),
                command.tables(),
                command.intoSchema(),
                command.ifTaken());
    }

    Command asStored(Command.SetSourceUrl command) {
        return new Command.SetSourceUrl(command.name(), source(command.name()).url());
    }

    void setPaused(Command.SetSourcePaused command) {
        Source source = source(command.name());
        if (source.paused() != command.paused()) {
            draft.redefine(source.withPaused(command.paused()));
        }
    }

    /** A URL with no password keeps the source's secret. One with a password puts it in the source's own secret. */
    Optional<DescribeRequest> setUrl(Command.SetSourceUrl command) {
        Source source = source(command.name());
        SourceUrl url = SourceUrl.parse(source.kind(), command.url());
        Secret secret = url.password() == null ? null : ownSecret(source, command, url.password());
        Source moved = source.at(
                url.withoutPassword(), secret == null ? source.passwordSecretId() : Long.valueOf(secret.id()));
        Catalog after = (secret == null ? draft.catalog() : draft.catalog().with(secret)).with(moved);
        if (after.all(CatalogObject.class).equals(draft.catalog().all(CatalogObject.class))) {
            return Optional.empty();
        }
        DescribeRequest request = upstreamOf(after, moved, List.of(), storedId(source));
        Description upstream = inputs.description(request).orElse(null);
        if (upstream == null) {
            return Optional.of(request);
        }
        upstream.notices().forEach(draft::notice);
        if (secret != null) {
            draft.redefine(secret);
        }
        draft.redefine(moved);
        return Optional.empty();
    }

    void resync(Command.ResyncSource command) {
        Source source = source(command.name());
        resynced.add(source.id());
        if (source.paused()) {
            draft.notice(ObjectNames.of(source) + " is paused, and resyncs once it is resumed");
        }
    }

    /** The sources that are to resync, and that the transaction neither makes nor drops. */
    List<Source> resynced() {
        return draft.catalog().all(Source.class).stream()
                .filter(source -> resynced.contains(source.id()) && !draft.made(source))
                .toList();
    }

    /** The drop that a statement stands for. */
    Command.Drop asDrop(Command.DropSourceTable command) {
        Source source = source(command.source());
        ObjectName name = ObjectName.of(ObjectKind.SUBSOURCE, command.subsource());
        if (((Subsource) draft.require(name)).sourceId() != source.id()) {
            throw new FreshetException(ErrorCode.UNKNOWN_NAME, ObjectNames.of(source) + " has no " + name);
        }
        return new Command.Drop(name, false, command.cascade());
    }

    /** How ingest reaches a source that is stored. */
    static DescribeRequest upstreamOf(Catalog catalog, Source source) {
        return upstreamOf(catalog, source, List.of(), source.id());
    }

    private static DescribeRequest upstreamOf(
            Catalog catalog, Source source, List<TableName> tables, @Nullable Long storedId) {
        return new DescribeRequest(
                source.kind(), source.url(), source.optionsIn(catalog).map(Secret::sealed), tables, storedId);
    }

    private @Nullable Long storedId(Source source) {
        return draft.made(source) ? null : source.id();
    }

    /** The source's own secret with this value, which may not be in the draft yet. No other source's password changes. */
    private Secret ownSecret(Source source, Command command, String password) {
        Secret own = draft.catalog()
                .secret(ObjectNames.passwordSecret(source.name()))
                .filter(secret -> draft.dependents(secret).equals(List.of(source)))
                .orElse(null);
        if (own == null) {
            return newSecret(source.name(), command, password);
        }
        return inputs.holds(own, password) ? own : new Secret(own.id(), own.name(), inputs.seal(command, password));
    }

    private Source source(String name) {
        return (Source) draft.require(ObjectName.of(ObjectKind.SOURCE, name));
    }

    private Secret secret(String name) {
        return (Secret) draft.require(ObjectName.of(ObjectKind.SECRET, name));
    }

    /** The secret that the command names, or one for the URL's password, which may not be in the draft yet. */
    private @Nullable Secret passwordOf(Command.CreateSource command, SourceUrl url, @Nullable Source old) {
        String named = command.options().password();
        String password = url.password();
        if (password == null) {
            return named == null ? null : secret(named);
        }
        if (named != null) {
            throw new FreshetException(
                            ErrorCode.INVALID_STATEMENT,
                            "source \"" + command.name() + "\" has a password both in its URL and as a secret")
                    .withHint("Take the password out of the URL.");
        }
        return old == null ? newSecret(command.name(), command, password) : ownSecret(old, command, password);
    }

    private Secret newSecret(String source, Command command, String password) {
        String name = ObjectNames.passwordSecret(source);
        if (draft.catalog().secret(name).isPresent()) {
            throw new FreshetException(
                            ErrorCode.NAME_TAKEN,
                            "secret \"" + name + "\", which would hold the URL's password, already exists")
                    .withHint("Drop it, or take the password out of the URL and name a secret with"
                            + " WITH (password = SECRET name).");
        }
        return new Secret(draft.nextId(), name, inputs.seal(command, password));
    }

    /** A name that a list gives to another table gets a new generation. */
    private void follow(Source source, UpstreamTable table, QualifiedName name, boolean listed) {
        draft.ensureSchema(name.schema());
        CatalogObject holder = draft.holder(name).orElse(null);
        boolean replaces =
                listed && holder instanceof Subsource old && old.sourceId() == source.id() && !draft.made(old);
        if (holder != null && !replaces) {
            String owner = holder instanceof Subsource other && other.sourceId() == source.id()
                    ? Exports.describe(
                            draft.catalog().get(Mirror.class, other.mirrorId()).table())
                    : ObjectNames.of(holder).toString();
            throw new FreshetException(
                            ErrorCode.NAME_TAKEN,
                            Exports.describe(table) + " cannot be named \"" + name + "\": " + owner + " has that name")
                    .withHint("Choose another schema with INTO, or another name with FOR TABLES (table AS name).");
        }
        Exports.add(draft, source, table, Command.CreateSubsource.ofTable(name, source.name(), TableNames.of(table)));
    }
}
