package dev.freshet.ingest.postgres.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Type;
import dev.freshet.ingest.postgres.table.RelationShape.Attribute;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * What a followed table was like when it was last found in order, beyond what its mirror records. It is stored as JSON.
 *
 * @param from the WAL position at which following began; earlier transactions may have other columns
 * @param attachments a checksum of how its partitions and children hang together
 * @param spellings the {@link Spellings} of the followed columns
 */
public record Pin(long from, List<Member> members, long attachments, Map<Long, Long> spellings) {
    /**
     * One member.
     *
     * @param layout a checksum of the numbers of the streamed columns up to the last followed one
     * @param versions a checksum of the followed columns' versions
     * @param constraints a checksum of the constraints that keep the key unique
     */
    public record Member(
            long oid, long layout, long fileNode, long versions, long constraints, long publicationEntry) {}

    /**
     * Pins a published table.
     *
     * @throws FreshetException if it is no longer what the mirror describes
     */
    public static Pin of(UpstreamTable pinned, TableShape shape, long from) {
        if (!pinned.origin().equals(shape.origin())) {
            throw changed(pinned, "it was in another database or cluster");
        }
        pinned.columns().forEach(column -> checkColumn(pinned, shape, column));
        shape.changedGeneration(pinned).ifPresent(how -> {
            throw changed(pinned, how);
        });
        List<String> names = shape.columnNames(pinned);
        List<String> key = pinned.key().stream().map(names::get).toList();
        List<Member> members = new ArrayList<>();
        for (RelationShape member : shape.members()) {
            if (!member.isIdentifiedBy(key)) {
                throw identityChanged(pinned);
            }
            TableChecks.virtualColumn(shape, member).ifPresent(failure -> {
                throw changed(pinned, failure.detail());
            });
            if (member.publicationEntry() == 0) {
                throw unpublished(pinned);
            }
            List<Attribute> followed = names.stream()
                    .map(name -> member.column(name).orElseThrow())
                    .toList();
            int last = followed.stream().mapToInt(Attribute::number).max().orElse(0);
            Stream<Integer> layout = shape.streamedColumns(member).stream()
                    .map(Attribute::number)
                    .filter(number -> number <= last);
            members.add(new Member(
                    member.oid(),
                    checksum(layout),
                    member.fileNode(),
                    checksum(followed.stream().map(Attribute::version)),
                    checksum(member.keys().stream()
                            .filter(index -> key.containsAll(index.columns()))
                            .map(RelationShape.UniqueKey::constraint)
                            .sorted()),
                    member.publicationEntry()));
        }
        return new Pin(
                from, members, checksum(shape.tree().stream().map(RelationShape::attachment)), shape.spellings(pinned));
    }

    /**
     * This pin, brought up to date with harmless changes such as a rename or a vacuum.
     *
     * @throws FreshetException if the mirror would not stay equal to the table
     */
    Pin advance(UpstreamTable pinned, TableShape shape) {
        if (!memberOids()
                .equals(shape.members().stream().map(RelationShape::oid).toList())) {
            throw changed(pinned, "a partition or child was added or removed");
        }
        Pin next = of(pinned, shape, from);
        if (attachments != next.attachments) {
            throw changed(pinned, "a partition or child was attached or detached");
        }
        if (!next.spellings.entrySet().containsAll(spellings.entrySet())) {
            throw changed(pinned, "a label or a field in the type of a column was altered");
        }
        for (int index = 0; index < members.size(); index++) {
            Member before = members.get(index);
            Member after = next.members.get(index);
            if (before.layout != after.layout) {
                throw changed(pinned, "its columns have moved within its rows");
            }
            // ALTER COLUMN ... TYPE ... USING changes both. A truncation or a rename changes only one.
            if (before.fileNode != after.fileNode && before.versions != after.versions) {
                throw changed(pinned, "a column was altered and the table rewritten, which the stream does not show");
            }
            // With whole rows, the stream does not show that the key was gone for a while.
            if (before.constraints != after.constraints
                    && shape.members().get(index).sendsWholeRows()) {
                throw identityChanged(pinned);
            }
            if (before.publicationEntry != after.publicationEntry) {
                throw unpublished(pinned);
            }
        }
        return next;
    }

    public List<Long> memberOids() {
        return members.stream().map(Member::oid).toList();
    }

    public static FreshetException dropped(UpstreamTable pinned) {
        return changed(pinned, "it was dropped");
    }

    public static FreshetException identityChanged(UpstreamTable pinned) {
        return changed(pinned, "its key or replica identity changed");
    }

    public static FreshetException changed(UpstreamTable pinned, String how) {
        return new FreshetException(
                ErrorCode.UPSTREAM_CHANGED,
                "the upstream table " + pinned.schema() + "." + pinned.name() + " changed: " + how);
    }

    private static FreshetException unpublished(UpstreamTable pinned) {
        return changed(pinned, "the publication was altered, so changes may have been missed");
    }

    private static void checkColumn(UpstreamTable pinned, TableShape shape, UpstreamColumn column) {
        String subject = "column \"" + column.name() + "\"";
        Attribute now = shape.find(column).orElseThrow(() -> changed(pinned, subject + " was dropped"));
        if (!shape.isStreamedByAll(now)) {
            throw changed(pinned, subject + " is no longer streamed");
        }
        UpstreamColumn today = shape.describe(now);
        Type type = today.type();
        if (!column.stillReadsAs(today)) {
            throw changed(
                    pinned,
                    type.toString().equals(column.type().toString())
                            ? "a label in the type of " + subject + " was renamed"
                            : subject + " changed its type from " + column.type() + " to " + type);
        }
    }

    private static long checksum(Stream<? extends Number> values) {
        CRC32 checksum = new CRC32();
        checksum.update(values.toList().toString().getBytes(UTF_8));
        return checksum.getValue();
    }
}
