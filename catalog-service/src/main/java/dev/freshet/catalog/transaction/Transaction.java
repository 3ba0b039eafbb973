package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Alias;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Hold;
import dev.freshet.model.catalog.Relation;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.catalog.Source;
import dev.freshet.model.catalog.Subsource;
import dev.freshet.model.catalog.View;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.sql.render.CommandText;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.store.catalog.Effects;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A request's statements, applied in order to a draft of what is live in one catalog. For one thread at a time. */
public final class Transaction {
    private final Catalog whole;
    private final Catalog base;
    private final Script script;
    private final List<Statement> statements;
    private final Inputs inputs;
    private final Draft draft;
    private final Sources sources;
    private final Drops drops;
    private final Horizons horizons;
    private final List<String> log = new ArrayList<>();
    private final List<String> shown = new ArrayList<>();
    private int next;

    public Transaction(Catalog base, List<Statement> statements, Inputs inputs) {
        this(base, Script.of(statements), inputs);
    }

    public Transaction(Catalog base, Script script, Inputs inputs) {
        this(base, script, inputs, IdRange.NONE);
    }

    private Transaction(Catalog whole, Script script, Inputs inputs, IdRange reserved) {

        this.whole = whole;
        this.base = whole.live();
        this.script = script;
        this.statements = List.copyOf(script.statementsFor(base));
        this.inputs = inputs;
        this.draft = new Draft(base, reserved);
        this.sources = new Sources(draft, inputs);
        this.drops = new Drops(draft);
        this.horizons = new Horizons(draft);
    }

    /**
     * Runs the statements that are left, until one needs a description that the inputs lack. The caller supplies it and
     * calls again. After a failure the transaction is of no use.
     *
     * @return empty once every statement has run
     */
    public Optional<DescribeRequest> advance() {
        for (; next < statements.size(); next++) {
            try {
                Optional<DescribeRequest> needed = run(statements.get(next));
                if (needed.isPresent()) {
                    return needed;
                }
            } catch (FreshetException e) {
                throw locate(e);
            }
        }
        settle();
        return Optional.empty();
    }

    private void settle() {
        drops.requireNoneInUse();
        Rebinding.require(draft);
        if (!draft().all(Hold.class).isEmpty()) {
            Holds.requireGenerations(whole, outcome());
        }
    }

    /** Points a failure that has no position at the statement on which {@link #advance} stopped. */
    public FreshetException locate(FreshetException failure) {
        return failure.position() == null ? failure.at(statements.get(next).position()) : failure;
    }

    /** The same request on another catalog, not yet advanced. */
    public Transaction rebase(Catalog newBase) {
        return rebase(newBase, IdRange.NONE);
    }

    Transaction rebase(Catalog newBase, IdRange reserved) {
        return new Transaction(newBase, script, inputs, reserved);
    }

    /** The same request with more commands at its end, not yet advanced. */
    public Transaction followedBy(List<? extends Command> commands) {
        Script longer = live -> Stream.concat(
                        script.statementsFor(live).stream(),
                        commands.stream().map(command -> new Statement.Change(command, 1)))
                .toList();
        return new Transaction(whole, longer, inputs);
    }

    /** The aliases that it creates, or gives another target. */
    public List<Alias> retargeted() {
        return draft().all(Alias.class).stream()
                .filter(alias -> base.find(Alias.class, alias.id())
                        .filter(old -> old.target().equals(alias.target()))
                        .isEmpty())
                .toList();
    }

    List<Handover> handovers() {
        return Handover.of(retargeted(), base, draft());
    }

    /** Whether it is the catalog's own swap to another member, and nothing else. */
    boolean isFailover() {
        return statements.stream()
                .allMatch(statement -> statement instanceof Statement.Change change
                        && change.command() instanceof Command.ServeMember);
    }

    public Catalog base() {
        return whole;
    }

    /** What is live once the transaction has taken effect. */
    Catalog draft() {
        return draft.catalog();
    }

    /** The catalog to commit. */
    public Catalog outcome() {
        return Retirement.after(whole, draft(), successors());
    }

    /** Whether a name comes to stand for a relation that is new, which must be {@linkplain Staging staged} first. */
    public boolean replacesAnything() {
        return awaited().stream().anyMatch(draft::made);
    }

    /** What must be ready first: new generations, and all else that starts to answer for a name that was in use. */
    public List<Relation> awaited() {
        Set<Long> ids = new TreeSet<>(successors().values());
        Stream.concat(
                        base.all(Relation.class).stream().map(Relation::name),
                        base.all(Alias.class).stream().map(Alias::name))
                // A relation that is dropped and made again starts afresh.
                .filter(name -> !drops.freed(name))
                .forEach(name -> {
                    Set<Long> serving = References.serving(draft(), name);
                    serving.removeAll(References.serving(base, name));
                    ids.addAll(serving);
                });
        return ids.stream().map(id -> draft().get(Relation.class, id)).toList();
    }

    /** For each relation of the base that is replaced, the one that takes its name. */
    Map<Long, Long> successors() {
        Map<Long, Long> successors = new HashMap<>();
        for (Relation relation : base.all(Relation.class)) {
            long latest = draft.latest(relation.id());
            if (latest != relation.id() && draft().find(Relation.class, latest).isPresent()) {
                successors.put(relation.id(), latest);
            }
        }
        return successors;
    }

    /** The new objects, but for holds, which have nothing to get ready. */
    List<CatalogObject> created() {
        return draft().all(CatalogObject.class).stream()
                .filter(object -> draft.made(object) && !(object instanceof Hold))
                .toList();
    }

    public List<Subsource> createdSubsources() {
        return created().stream()
                .filter(Subsource.class::isInstance)
                .map(Subsource.class::cast)
                .toList();
    }

    /** Whether it puts a view on Flink, other than a new generation of one that is there. */
    public boolean movesToFlink() {
        return created().stream()
                .anyMatch(object -> object instanceof View view
                        && view.runner().onFlink()
                        && !(base.relation(view.name()).orElse(null) instanceof View old
                                && old.runner().onFlink()));
    }

    public boolean changesAnything() {
        return !resynced().isEmpty()
                || commands().anyMatch(Command.Compact.class::isInstance)
                || !base.all(CatalogObject.class).equals(draft().all(CatalogObject.class));
    }

    /** Whether its inputs must have the {@link Past} before it is advanced. */
    public boolean readsHistory() {
        return commands().anyMatch(Transaction::readsHistory);
    }

    private static boolean readsHistory(Command command) {
        return command instanceof Command.Compact
                || command instanceof Command.CreateHold
                || command instanceof Command.AdvanceHold;
    }

    private Stream<Command> commands() {
        return statements.stream()
                .flatMap(statement ->
                        statement instanceof Statement.Change change ? Stream.of(change.command()) : Stream.empty());
    }

    public Horizons horizons() {
        return horizons;
    }

    /** What the commit does besides writing the {@link #outcome}. */
    public Effects effects() {
        return horizons.effects(resynced().stream()
                .collect(Collectors.toMap(
                        Source::id,
                        source -> new FreshetException(ErrorCode.UPSTREAM_CHANGED, "a resync was asked for"))));
    }

    /** The sources whose mirrors the commit must mark stale. */
    public List<Source> resynced() {
        return sources.resynced();
    }

    public List<Move> moves() {
        return Move.between(base, draft());
    }

    /** The statements that had an effect, without their secrets. */
    public List<String> log() {
        return List.copyOf(log);
    }

    /** The answer, with a row for each statement that {@code SHOW CREATE} gave. */
    public Result result(long time) {
        return showsAnything()
                ? table(time, "statement", shown, draft.notices())
                : new Result(time, List.of(), List.of(), draft.notices());
    }

    /** The answer to a dry run: a row for each change, or a notice if {@code SHOW CREATE} has taken the rows. */
    public Result dryRunResult() {
        if (!showsAnything()) {
            return table(base.time(), "change", changes(), draft.notices());
        }
        List<String> notices = new ArrayList<>(draft.notices());
        changes().forEach(change -> notices.add("would " + change));
        return table(base.time(), "statement", shown, notices);
    }

    private Optional<DescribeRequest> run(Statement statement) {
        if (statement instanceof Statement.Change change) {
            if (change.command() instanceof Command.CreateView
                    || change.command() instanceof Command.CreateIndex
                    || readsHistory(change.command())) {
                // These need columns or holds as they will be. Otherwise views wait, so that none is computed anew for
                // a state that does not last.
                Rebinding.attempt(draft);
            }
            Catalog before = draft();
            Optional<DescribeRequest> needed = apply(change.command(), change.position());
            if (draft() != before
                    || change.command() instanceof Command.ResyncSource
                    || change.command() instanceof Command.Compact) {
                log.add(CommandText.renderRedacted(withTime(withoutPassword(change.command()))));
            }
            return needed;
        } else if (statement instanceof Statement.ShowCreate show) {
            shown.addAll(recipes().of(draft.require(show.object())));
        } else if (statement instanceof Statement.ShowCreateAll) {
            shown.addAll(recipes().all());
        } else {
            throw new FreshetException(ErrorCode.INVALID_STATEMENT, "a query must be the only statement in its request")
                    .withHint("Send it on its own.");
        }
        return Optional.empty();
    }

    private Recipes recipes() {
        settle();
        return new Recipes(draft());
    }

    private Optional<DescribeRequest> apply(Command command, int position) {
        if (command instanceof Command.CreateSource source) {
            return sources.create(source);
        } else if (command instanceof Command.CreateSubsource subsource) {
            return sources.create(subsource);
        } else if (command instanceof Command.RebuildSubsource rebuild) {
            Rebuilds.rebuild(draft, rebuild);
        } else if (command instanceof Command.SetSubsourceOptions set) {
            Rebuilds.set(draft, set);
        } else if (command instanceof Command.SetSourcePaused alter) {
            sources.setPaused(alter);
        } else if (command instanceof Command.SetSourceUrl move) {
            return sources.setUrl(move);
        } else if (command instanceof Command.ResyncSource resync) {
            sources.resync(resync);
        } else if (command instanceof Command.DropSourceTable drop) {
            drops.drop(sources.asDrop(drop), position);
        } else if (command instanceof Command.CreateSecretFromFile secret) {
            create(new Command.CreateSecret(secret.name(), inputs.secretFile(secret.file()), secret.ifTaken()));
        } else if (command instanceof Command.CreateSchema schema) {
            if (draft.claim(ObjectName.of(ObjectKind.SCHEMA, schema.name()), schema.ifTaken())
                    && !draft().hasSchema(schema.name())) {
                draft.add(id -> new Schema(id, schema.name()));
            }
        } else if (command instanceof Command.CreateSecret secret) {
            create(secret);
        } else if (command instanceof Command.CreateView view) {
            Views.create(draft, view);
        } else if (command instanceof Command.CreateIndex index) {
            Indexes.create(draft, index);
        } else if (command instanceof Command.CreateAlias alias) {
            Aliases.create(draft, alias);
        } else if (command instanceof Command.SetAlias alias) {
            Aliases.set(draft, alias);
        } else if (command instanceof Command.RollbackAlias alias) {
            Aliases.rollback(draft, alias);
        } else if (command instanceof Command.ServeMember serve) {
            Aliases.serve(draft, serve);
        } else if (command instanceof Command.SetViewOptions set) {
            Views.set(draft, set);
        } else if (command instanceof Command.Compact compact) {
            Compactions.compact(draft, inputs.past(whole), horizons, compact);
        } else if (command instanceof Command.CreateHold hold) {
            new Holds(draft, inputs.past(whole), horizons).create(hold);
        } else if (command instanceof Command.AdvanceHold advance) {
            new Holds(draft, inputs.past(whole), horizons).advance(advance);
        } else if (command instanceof Command.Rename rename) {
            Renames.rename(draft, rename);
        } else {
            drops.drop((Command.Drop) command, position);
        }
        return Optional.empty();
    }

    /** A secret that is replaced keeps its id, so its sources connect again with the new value. */
    private void create(Command.CreateSecret command) {
        if (draft.claim(ObjectName.of(ObjectKind.SECRET, command.name()), command.ifTaken())) {
            Secret old = draft().secret(command.name()).orElse(null);
            if (old == null || !inputs.holds(old, command.value())) {
                draft.redefine(new Secret(
                        old == null ? draft.nextId() : old.id(),
                        command.name(),
                        inputs.seal(command, command.value())));
            }
        }
    }

    /** The log gets the URL that the catalog stores, so that there is one rule for what a password is. */
    private Command withoutPassword(Command command) {
        if (command instanceof Command.SetSourceUrl move) {
            return sources.asStored(move);
        }
        return command instanceof Command.CreateSource source ? sources.asStored(source) : command;
    }

    /** The log says what time "now" was. */
    private Command withTime(Command command) {
        if (command instanceof Command.Compact compact && compact.time() == null) {
            return new Command.Compact(compact.names(), inputs.past(whole).now());
        }
        if (command instanceof Command.CreateHold hold) {
            return new Command.CreateHold(
                    hold.name(),
                    hold.on(),
                    draft().hold(hold.name()).orElseThrow().time(),
                    hold.ifTaken());
        }
        return command instanceof Command.AdvanceHold advance
                ? new Command.AdvanceHold(
                        advance.name(),
                        draft().hold(advance.name()).orElseThrow().time())
                : command;
    }

    private boolean showsAnything() {
        return !statements.stream().allMatch(Statement.Change.class::isInstance);
    }

    /** A line for each object that is created, altered, replaced or dropped. */
    public List<String> changes() {
        List<String> changes = new ArrayList<>(ChangeList.between(base, draft(), successors()));
        resynced().forEach(source -> changes.add("resync " + ObjectNames.of(source)));
        horizons.changes().forEach(changes::add);
        return changes;
    }

    private static Result table(long time, String column, List<String> values, List<String> notices) {
        return new Result(time, List.of(column), values.stream().map(List::of).toList(), notices);
    }
}
