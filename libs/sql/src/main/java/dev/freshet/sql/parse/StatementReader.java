package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Refusals.refuse;
import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.columns.error.FreshetException;
import dev.freshet.model.catalog.OnError;
import dev.freshet.model.catalog.QualifiedName;
import dev.freshet.model.catalog.Retention;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.command.Command;
import dev.freshet.model.command.IfTaken;
import dev.freshet.model.command.ObjectKind;
import dev.freshet.model.command.ObjectName;
import dev.freshet.model.command.TableExport;
import dev.freshet.model.command.Times;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.sql.parse.SqlParser.AlterSourceContext;
import dev.freshet.sql.parse.SqlParser.CreateIndexContext;
import dev.freshet.sql.parse.SqlParser.CreateSchemaContext;
import dev.freshet.sql.parse.SqlParser.CreateSecretContext;
import dev.freshet.sql.parse.SqlParser.CreateSourceContext;
import dev.freshet.sql.parse.SqlParser.CreateSubsourceContext;
import dev.freshet.sql.parse.SqlParser.CreateViewContext;
import dev.freshet.sql.parse.SqlParser.DropContext;
import dev.freshet.sql.parse.SqlParser.NameContext;
import dev.freshet.sql.parse.SqlParser.QualifiedNameContext;
import dev.freshet.sql.parse.SqlParser.QueryStatementContext;
import dev.freshet.sql.parse.SqlParser.ShowCreateContext;
import dev.freshet.sql.parse.SqlParser.SortKeyContext;
import dev.freshet.sql.parse.SqlParser.StatementContext;
import dev.freshet.sql.parse.SqlParser.TableExportContext;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.sql.syntax.Term;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Reads a statement from its parse tree. */
final class StatementReader extends SqlParserBaseVisitor<Statement> {
    private final Characters text;

    StatementReader(Characters text) {
        this.text = text;
    }

    @Override
    public Statement visitQueryStatement(QueryStatementContext tree) {
        return new QueryReader().read(tree.query());
    }

    @Override
    public Statement visitExplainSubsource(SqlParser.ExplainSubsourceContext tree) {
        return new Statement.ExplainSubsource(qualified(tree.qualifiedName()), position(tree));
    }

    @Override
    public Statement visitExplain(SqlParser.ExplainContext tree) {
        boolean analyze = tree.analyze() != null;
        return tree.query() != null
                ? new Statement.Explain(new QueryReader().read(tree.query()), null, analyze, position(tree))
                : new Statement.Explain(null, qualified(tree.qualifiedName()), analyze, position(tree));
    }

    @Override
    public Statement visitCreateSchema(CreateSchemaContext tree) {
        return change(
                tree, new Command.CreateSchema(tree.name().getText(), ifTaken(tree.orReplace(), tree.ifNotExists())));
    }

    @Override
    public Statement visitCreateSecret(CreateSecretContext tree) {
        String name = tree.name().getText();
        String given = tree.STRING().getText();
        IfTaken ifTaken = ifTaken(tree.orReplace(), tree.ifNotExists());
        return change(
                tree,
                tree.FILE() == null
                        ? new Command.CreateSecret(name, given, ifTaken)
                        : new Command.CreateSecretFromFile(name, given, ifTaken));
    }

    @Override
    public Statement visitCreateSource(CreateSourceContext tree) {
        SourceKind kind = sourceKind(tree.kind);
        String into = tree.schema == null ? null : tree.schema.getText();
        return change(
                tree,
                new Command.CreateSource(
                        tree.source.getText(),
                        kind,
                        tree.STRING().getText(),
                        Options.ofSource(tree.optionList(), kind),
                        tree.ALL() != null,
                        tree.tableExport().stream()
                                .map(export -> tableExport(export, into))
                                .toList(),
                        into,
                        ifTaken(tree.orReplace(), tree.ifNotExists())));
    }

    private static SourceKind sourceKind(NameContext kind) {
        String written = Trees.upper(kind.getStart());
        return Arrays.stream(SourceKind.values())
                .filter(known -> known.name().equals(written))
                .findAny()
                .orElseThrow(() -> Refusals.unsupported("a source FROM " + written, kind)
                        .withHint("The kinds of source are " + Arrays.toString(SourceKind.values()) + "."));
    }

    private static TableExport tableExport(TableExportContext export, @Nullable String into) {
        QualifiedName table = qualified(export.table, UpstreamTable.NO_SCHEMA);
        if (export.subsource == null) {
            return TableExport.of(table, into);
        }
        return new TableExport(table, qualified(export.subsource, into == null ? QualifiedName.DEFAULT_SCHEMA : into));
    }

    @Override
    public Statement visitPauseSource(SqlParser.PauseSourceContext tree) {
        return change(tree, new Command.SetSourcePaused(tree.name().getText(), tree.PAUSE() != null));
    }

    @Override
    public Statement visitResyncSource(SqlParser.ResyncSourceContext tree) {
        return change(tree, new Command.ResyncSource(tree.name().getText()));
    }

    @Override
    public Statement visitSetSourceUrl(SqlParser.SetSourceUrlContext tree) {
        return change(
                tree,
                new Command.SetSourceUrl(tree.name().getText(), tree.STRING().getText()));
    }

    @Override
    public Statement visitAddSourceTable(SqlParser.AddSourceTableContext tree) {
        TableExport export = tableExport(tree.tableExport(), null);
        return change(
                tree,
                Command.CreateSubsource.ofTable(export.subsource(), tree.name().getText(), export.table()));
    }

    @Override
    public Statement visitDropSourceTable(SqlParser.DropSourceTableContext tree) {
        return change(
                tree,
                new Command.DropSourceTable(
                        tree.name().getText(), qualified(tree.qualifiedName()), tree.CASCADE() != null));
    }

    @Override
    public Statement visitVerify(SqlParser.VerifyContext tree) {
        return new Statement.Verify(qualified(tree.qualifiedName()), position(tree));
    }

    @Override
    public Statement visitAlterSource(AlterSourceContext tree) {
        throw unknownAction("ALTER SOURCE", tree.other, "PAUSE, RESUME, RESYNC, SET URL, ADD TABLE or DROP TABLE");
    }

    @Override
    public Statement visitRebuildSubsource(SqlParser.RebuildSubsourceContext tree) {
        return change(tree, new Command.RebuildSubsource(qualified(tree.qualifiedName())));
    }

    @Override
    public Statement visitSetSubsourceOptions(SqlParser.SetSubsourceOptionsContext tree) {
        Options options = Options.among(tree.option(), "on_error", "retain");
        return change(
                tree,
                new Command.SetSubsourceOptions(
                        qualified(tree.qualifiedName()),
                        options.choice("on_error", OnError.class).orElse(null),
                        options.retention().orElse(null)));
    }

    @Override
    public Statement visitSetViewOptions(SqlParser.SetViewOptionsContext tree) {
        Retention retain = Options.among(tree.option(), "retain").retention().orElseThrow();
        return change(tree, new Command.SetViewOptions(qualified(tree.qualifiedName()), retain));
    }

    @Override
    public Statement visitAlterSubsource(SqlParser.AlterSubsourceContext tree) {
        throw unknownAction("ALTER SUBSOURCE", tree.other, "REBUILD, RENAME TO or SET (option = value, ...)");
    }

    private static FreshetException unknownAction(String statement, Token action, String known) {
        return Keywords.isWord(action)
                ? Refusals.unsupported(statement + " ... " + Trees.upper(action), position(action))
                        .withHint(statement + " takes " + known + ".")
                : Refusals.syntax(action);
    }

    @Override
    public Statement visitCreateSubsource(CreateSubsourceContext tree) {

        return change(
                tree,
                new SubsourceReader(text)
                        .read(qualified(tree.qualifiedName()), tree, ifTaken(tree.orReplace(), tree.ifNotExists())));
    }

    @Override
    public Statement visitCreateView(CreateViewContext tree) {
        Options options = Options.of(tree.optionList(), "retain", "runner", "parallelism");
        if (tree.noData() != null) {
            throw Refusals.unsupported("WITH NO DATA", tree.noData());
        }
        int start = tree.query().getStart().getStartIndex();
        String query = text.slice(start, tree.query().getStop().getStopIndex() + 1);
        return change(
                tree,
                new Command.CreateView(
                        qualified(tree.qualifiedName()),
                        Trees.names(tree.nameList()),
                        query,
                        start,
                        options.retention().orElse(null),
                        options.runner(),
                        ifTaken(tree.orReplace(), tree.ifNotExists())));
    }

    @Override
    public Statement visitCreateIndex(CreateIndexContext tree) {
        refuse(tree.USING(), "CREATE INDEX ... USING");
        refuse(tree.WHERE(), "a partial index");
        if (tree.orReplace() != null && tree.index == null) {
            throw Refusals.invalid("CREATE OR REPLACE INDEX needs the name of the index", position(tree.orReplace()));
        }
        return change(
                tree,
                new Command.CreateIndex(
                        tree.index == null ? null : tree.index.getText(),
                        qualified(tree.qualifiedName()),
                        tree.sortKey().stream()
                                .map(StatementReader::indexColumn)
                                .toList(),
                        ifTaken(tree.orReplace(), tree.ifNotExists())));
    }

    private static String indexColumn(SortKeyContext key) {
        refuse(key.DESC(), "DESC in an index");
        refuse(key.USING(), "USING in an index");
        refuse(key.FIRST(), "NULLS FIRST in an index");
        if (new QueryReader().terms().visit(key.expression()) instanceof Term.ColumnName column
                && column.qualifier().isEmpty()) {
            return column.name();
        }
        throw Refusals.unsupported("an index on an expression", key);
    }

    @Override
    public Statement visitCreateAlias(SqlParser.CreateAliasContext tree) {
        return change(
                tree,
                new Command.CreateAlias(
                        qualified(tree.qualifiedName()),
                        TargetReader.read(tree.target()),
                        ifTaken(tree.orReplace(), tree.ifNotExists())));
    }

    @Override
    public Statement visitSetAlias(SqlParser.SetAliasContext tree) {
        return change(tree, new Command.SetAlias(qualified(tree.qualifiedName()), TargetReader.read(tree.target())));
    }

    @Override
    public Statement visitRollbackAlias(SqlParser.RollbackAliasContext tree) {
        return change(tree, new Command.RollbackAlias(qualified(tree.qualifiedName())));
    }

    @Override
    public Statement visitCompact(SqlParser.CompactContext tree) {
        return change(tree, new Command.Compact(relations(tree.relations()), time(tree.TO(), tree.remainder())));
    }

    @Override
    public Statement visitCreateHold(SqlParser.CreateHoldContext tree) {
        return change(
                tree,
                new Command.CreateHold(
                        tree.name().getText(),
                        relations(tree.relations()),
                        time(tree.AT(), tree.remainder()),
                        ifTaken(tree.orReplace(), tree.ifNotExists())));
    }

    @Override
    public Statement visitAdvanceHold(SqlParser.AdvanceHoldContext tree) {
        return change(tree, new Command.AdvanceHold(tree.name().getText(), time(tree.TO(), tree.remainder())));
    }

    private static List<QualifiedName> relations(SqlParser.@Nullable RelationsContext tree) {
        return tree == null
                ? List.of()
                : tree.qualifiedName().stream().map(StatementReader::qualified).toList();
    }

    /** The grammar takes anything for a time, so that a mistake gets the forms and not a syntax error. */
    private static @Nullable Long time(@Nullable TerminalNode keyword, SqlParser.RemainderContext written) {
        if (keyword == null) {
            return null;
        }
        Token first = written.getStart();
        boolean literal = written.getChildCount() == 1
                && (first.getType() == SqlParser.INTEGER || first.getType() == SqlParser.STRING);
        return Optional.of(first)
                .filter(token -> literal)
                .flatMap(token -> Times.parse(token.getText()))
                .orElseThrow(() -> Refusals.invalid(
                                "the time after " + Trees.upper(keyword.getSymbol()) + " must be " + Times.FORMS,
                                position(keyword.getSymbol()))
                        .withHint("Put ISO 8601 in single quotes. To mean the present, leave the clause out."));
    }

    @Override
    public Statement visitRename(SqlParser.RenameContext tree) {
        ObjectName object = object(tree.relationKind(), tree.from);
        return change(
                tree,
                new Command.Rename(
                        object, qualified(tree.to, object.qualifiedName().schema())));
    }

    @Override
    public Statement visitDrop(DropContext tree) {
        ObjectName object = object(tree.objectKind(), tree.qualifiedName());
        return change(tree, new Command.Drop(object, tree.IF() != null, tree.CASCADE() != null));
    }

    @Override
    public Statement visitShowCreate(ShowCreateContext tree) {
        return tree.ALL() != null
                ? new Statement.ShowCreateAll(position(tree))
                : new Statement.ShowCreate(object(tree.objectKind(), tree.qualifiedName()), position(tree));
    }

    private static ObjectName object(ParserRuleContext words, QualifiedNameContext name) {
        ObjectKind kind = ObjectKind.valueOf(Trees.upper(words.getStop()));
        if (kind.inSchema()) {
            return ObjectName.of(kind, qualified(name));
        }
        if (!name.label().isEmpty()) {
            throw Refusals.invalid("the name of a " + kind.words() + " has only one part", position(name));
        }
        return ObjectName.of(kind, name.getText());
    }

    static QualifiedName qualified(QualifiedNameContext name) {
        return qualified(name, QualifiedName.DEFAULT_SCHEMA);
    }

    private static QualifiedName qualified(QualifiedNameContext name, String defaultSchema) {
        List<String> parts = Trees.parts(name);
        return switch (parts.size()) {
            case 1 -> new QualifiedName(defaultSchema, parts.get(0));
            case 2 -> new QualifiedName(parts.get(0), parts.get(1));
            default -> throw Refusals.invalid("too many dotted names: " + name.getText(), position(name));
        };
    }

    private static IfTaken ifTaken(
            SqlParser.@Nullable OrReplaceContext orReplace, SqlParser.@Nullable IfNotExistsContext ifNotExists) {
        if (ifNotExists == null) {
            return orReplace == null ? IfTaken.FAIL : IfTaken.REPLACE;
        }
        if (orReplace != null) {
            throw Refusals.invalid("OR REPLACE and IF NOT EXISTS cannot be used together", position(ifNotExists));
        }
        return IfTaken.SKIP;
    }

    private static Statement change(StatementContext tree, Command command) {
        return new Statement.Change(command, position(tree));
    }
}
