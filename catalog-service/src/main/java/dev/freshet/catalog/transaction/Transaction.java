package dev.freshet.catalog.transaction;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.catalog.CatalogObject;
import dev.freshet.model.catalog.Mirror;
import dev.freshet.model.catalog.Schema;
import dev.freshet.model.catalog.Secret;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.service.api.CatalogApi.Result;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.sql.render.CommandText;
import dev.freshet.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A request's statements, applied in order to a draft of one catalog. For one thread at a time. */
public final class Transaction {
    private final Catalog base;
    private final List<Statement> statements;
    private final Inputs inputs;
    private final Draft draft;
    private final Sources sources;
    private final List<String> log = new ArrayList<>();
    private final List<String> shown = new ArrayList<>();
    private int next;

    public Transaction(Catalog base, List<Statement> statements, Inputs inputs) {
        if (statements.isEmpty()) {
            throw new FreshetException(ErrorCode.INVALID_STATEMENT, "the request holds no statement");
        }
        this.base = base;
        this.statements = List.copyOf(statements);
        this.inputs = inputs;
        this.draft = new Draft(base);
        this.sources = new Sources(base, draft, inputs);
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
        return Optional.empty();
    }

    /** Points a failure that has no position at the statement on which {@link #advance} stopped. */
    public FreshetException locate(FreshetException failure) {
        return failure.position() == null ? failure.at(statements.get(next).position()) : failure;
    }

    /** The same request on another catalog, not yet advanced. */
    public Transaction rebase(Catalog newBase) {
        return new Transaction(newBase, statements, inputs);
    }

    public Catalog base() {
        return base;
    }

    public Catalog draft() {
        return draft.catalog();
    }

    public boolean changesAnything() {
        return !base.all(CatalogObject.class).equals(draft().all(CatalogObject.class));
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
            Catalog before = draft();
            Optional<DescribeRequest> needed = apply(change.command());
            if (draft() != before) {
                log.add(CommandText.renderRedacted(withoutPassword(change.command())));
            }
            return needed;
        } else if (statement instanceof Statement.ShowCreate show) {
            shown.addAll(new Recipes(draft()).of(draft.require(show.object())));
        } else if (statement instanceof Statement.ShowCreateAll) {
            shown.addAll(new Recipes(draft()).all());
        } else {
            throw new FreshetException(ErrorCode.INVALID_STATEMENT, "a query must be the only statement in its request")
                    .withHint("Send it on its own.");
        }
        return Optional.empty();
    }

    private Optional<DescribeRequest> apply(Command command) {
        if (command instanceof Command.CreateSource source) {
            return sources.create(source);
        } else if (command instanceof Command.CreateSubsource subsource) {
            return sources.create(subsource);
        } else if (command instanceof Command.SetSourcePaused alter) {
            sources.setPaused(alter);
        } else if (command instanceof Command.CreateSchema schema) {
            if (draft.claim(ObjectName.of(ObjectKind.SCHEMA, schema.name()), schema.ifNotExists())) {
                draft.add(id -> new Schema(id, schema.name()));
            }
        } else if (command instanceof Command.CreateSecret secret) {
            if (draft.claim(ObjectName.of(ObjectKind.SECRET, secret.name()), secret.ifNotExists())) {
                draft.add(id -> new Secret(id, secret.name(), inputs.seal(secret, secret.value())));
            }
        } else if (command instanceof Command.CreateView view) {
            Views.create(draft, view);
        } else if (command instanceof Command.CreateIndex index) {
            Indexes.create(draft, index);
        } else {
            Drops.drop(draft, (Command.Drop) command);
        }
        return Optional.empty();
    }

    /** The log gets the URL that the catalog stores, so that there is one rule for what a password is. */
    private Command withoutPassword(Command command) {
        return command instanceof Command.CreateSource source ? sources.asStored(source) : command;
    }

    private boolean showsAnything() {
        return !statements.stream().allMatch(Statement.Change.class::isInstance);
    }

    private List<String> changes() {
        List<String> changes = new ArrayList<>();
        for (CatalogObject object : base.all(CatalogObject.class)) {
            if (!(object instanceof Mirror)
                    && draft().find(CatalogObject.class, object.id()).isEmpty()) {
                changes.add("drop " + ObjectNames.of(object));
            }
        }
        for (CatalogObject object : draft().all(CatalogObject.class)) {
            Optional<CatalogObject> before = base.find(CatalogObject.class, object.id());
            if (!(object instanceof Mirror) && !before.equals(Optional.of(object))) {
                changes.add((before.isEmpty() ? "create " : "alter ") + ObjectNames.of(object));
            }
        }
        return changes;
    }

    private static Result table(long time, String column, List<String> values, List<String> notices) {
        return new Result(time, List.of(column), values.stream().map(List::of).toList(), notices);
    }
}
