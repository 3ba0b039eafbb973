package dev.freshet.ingest.postgres.table;

import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.ingest.postgres.table.RelationShape.Attribute;
import dev.freshet.ingest.postgres.table.RelationShape.UniqueKey;
import dev.freshet.model.upstream.GeneratedColumn;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table with its partitions or children, as the catalog had it at one moment. */
public final class TableShape {
    private final String origin;
    private final RelationShape root;
    private final List<RelationShape> tree;
    private final List<RelationShape> members;
    private final TypeMapper types;
    private final Spellings spellings;
    private final Generations generations;
    private final boolean streamsGenerated;

    TableShape(
            String origin,
            long rootOid,
            List<RelationShape> tree,
            TypeMapper types,
            Spellings spellings,
            Generations generations,
            boolean streamsGenerated) {
        this.root =
                tree.stream().filter(node -> node.oid() == rootOid).findAny().orElseThrow();
        this.tree = List.copyOf(tree);
        this.members = tree.stream().filter(node -> node.kind() != 'p').toList();
        this.origin = origin;
        this.types = types;
        this.spellings = spellings;
        this.generations = generations;
        this.streamsGenerated = streamsGenerated;
    }

    public RelationShape root() {
        return root;
    }

    /** The relations that hold the rows, by OID. */
    public List<RelationShape> members() {
        return members;
    }

    /** The members and the partitioned tables above them. */
    List<RelationShape> tree() {
        return tree;
    }

    /** The table as it would be followed from today. */
    public UpstreamTable describe() {
        List<UpstreamColumn> columns = root.columns().stream()
                .filter(this::isStreamedByAll)
                .map(this::describe)
                .toList();
        List<String> names = columns.stream().map(UpstreamColumn::name).toList();
        List<Integer> key = key().stream().map(names::indexOf).toList();
        return new UpstreamTable(
                Long.toString(root.oid()), root.schema(), root.name(), columns, key, origin, generated());
    }

    /** How a generated column that a mirror's subsources compute has stopped being what it was, if one has. */
    Optional<String> changedGeneration(UpstreamTable pinned) {
        List<GeneratedColumn> today = generated();
        return pinned.generated().stream()
                .filter(was -> today.stream()
                        .noneMatch(now -> now.column().id().equals(was.column().id())
                                && now.version().equals(was.version())
                                && now.column()
                                        .type()
                                        .toString()
                                        .equals(was.column().type().toString())))
                .map(was -> "the generated column \"" + was.column().name() + "\" was dropped or redefined")
                .findFirst();
    }

    UpstreamColumn describe(Attribute column) {
        Type type = typeOf(column);
        return new UpstreamColumn(
                Integer.toString(column.number()),
                column.name(),
                type,
                type.scalar().kind() == Kind.ENUM ? types.labelsById(column.typeOid()) : Map.of());
    }

    private List<GeneratedColumn> generated() {
        return root.columns().stream()
                .filter(column -> !isStreamedByAll(column))
                .map(this::generated)
                .toList();
    }

    private GeneratedColumn generated(Attribute column) {
        int place = root.columns().indexOf(column);
        return generations
                .of(root, column.name())
                .filter(own -> members.stream()
                        .allMatch(member -> generations
                                .of(member, column.name())
                                .filter(its -> its.sql().equals(own.sql()))
                                .isPresent()))
                .map(own -> new GeneratedColumn(
                        describe(column),
                        place,
                        own.sql(),
                        own.operands().stream()
                                .flatMap(number -> root.column(number).stream())
                                .filter(this::isStreamedByAll)
                                .map(this::describe)
                                .toList(),
                        own.differences(),
                        own.version()))
                .orElseGet(() -> new GeneratedColumn(describe(column), place, null, List.of(), List.of(), ""));
    }

    /** Today's names of the columns of a table that is still what it was pinned as. */
    public List<String> columnNames(UpstreamTable pinned) {
        return pinned.columns().stream()
                .map(column -> find(column).orElseThrow().name())
                .toList();
    }

    String origin() {
        return origin;
    }

    /** The {@link Spellings} of the columns of a table that is still what it was pinned as. */
    Map<Long, Long> spellings(UpstreamTable pinned) {
        return spellings.of(pinned.columns().stream().map(column -> find(column).orElseThrow()));
    }

    Optional<Attribute> find(UpstreamColumn pinned) {
        return root.column(Integer.parseInt(pinned.id()));
    }

    Type typeOf(Attribute column) {
        return types.typeOf(column);
    }

    /** The columns that the stream has for a member, in its order. */
    List<Attribute> streamedColumns(RelationShape member) {
        return member.columns().stream().filter(this::isStreamed).toList();
    }

    /** Columns that identify a row in every member, or none. */
    List<String> key() {
        return Stream.concat(Stream.of(root), members.stream())
                .flatMap(relation -> relation.keys().stream())
                .filter(UniqueKey::immediate)
                .map(UniqueKey::columns)
                .distinct()
                .filter(key -> key.stream()
                        .allMatch(name ->
                                root.column(name).filter(this::isStreamedByAll).isPresent()))
                .filter(key -> members.stream().allMatch(member -> member.isIdentifiedBy(key)))
                .findFirst()
                .orElse(List.of());
    }

    boolean isStreamedByAll(Attribute rootColumn) {
        return isStreamed(rootColumn)
                && members.stream()
                        .allMatch(member -> member.column(rootColumn.name())
                                .filter(this::isStreamed)
                                .isPresent());
    }

    private boolean isStreamed(Attribute column) {
        return column.generated().isEmpty()
                || (streamsGenerated && column.generated().equals("s"));
    }
}
