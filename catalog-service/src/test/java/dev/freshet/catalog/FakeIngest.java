package dev.freshet.catalog;

import dev.freshet.catalog.transaction.Inputs;
import dev.freshet.catalog.transaction.Transaction;
import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.columns.type.Kind;
import dev.freshet.columns.type.Type;
import dev.freshet.model.catalog.Catalog;
import dev.freshet.model.upstream.UpstreamColumn;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi;
import dev.freshet.service.api.IngestApi.AwaitRequest;
import dev.freshet.service.api.IngestApi.DescribeRequest;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.LeaveRequest;
import dev.freshet.service.api.IngestApi.RelocateRequest;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.service.api.IngestApi.Relocation;
import dev.freshet.service.api.IngestApi.TableName;
import dev.freshet.sql.parse.Statements;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** An upstream shop. One whose URL holds {@code slow} answers only after {@link #release}. */
public final class FakeIngest implements IngestApi {
    public final List<DescribeRequest> requests = new CopyOnWriteArrayList<>();
    public final List<String> left = new CopyOnWriteArrayList<>();
    public final AtomicInteger cancellations = new AtomicInteger();
    public final List<UpstreamTable> tables = new CopyOnWriteArrayList<>(List.of(
            table(
                    "1",
                    "public",
                    "orders",
                    List.of(1),
                    new UpstreamColumn("1", "code", Type.of(Kind.VARCHAR, 8)),
                    new UpstreamColumn("2", "id", Type.INTEGER),
                    new UpstreamColumn("4", "total", Type.numeric(12, 2)),
                    new UpstreamColumn("5", "paid", Type.BOOLEAN)),
            table(
                    "2",
                    "Ware House",
                    "it's \"odd\"",
                    List.of(),
                    new UpstreamColumn("1", "select", Type.enumOf("\"Ware House\".mood", List.of("sad", "glad"))),
                    new UpstreamColumn("2", "Größe", Type.arrayOf(Type.enumOf("size", List.of("S", "M")))),
                    new UpstreamColumn("3", "flags", Type.other("bit varying(5)")),
                    new UpstreamColumn("4", "opens", Type.other("time(3) with time zone")),
                    new UpstreamColumn("5", "place", Type.other("geometry(Point,4326)")),
                    new UpstreamColumn("6", "letter", Type.other("\"char\"")),
                    new UpstreamColumn("7", "seen", Type.of(Kind.TIMESTAMPTZ, 3)))));

    private final Sinks.Empty<Void> released = Sinks.empty();

    public static UpstreamTable table(
            String id, String schema, String name, List<Integer> key, UpstreamColumn... columns) {
        return new UpstreamTable(id, schema, name, List.of(columns), key);
    }

    public void release() {
        released.tryEmitEmpty();
    }

    @Override
    public Mono<Description> describe(DescribeRequest request) {
        return Mono.defer(() -> {
            requests.add(request);
            Mono<Void> wait = request.url().contains("slow") ? released.asMono() : Mono.empty();
            return wait.doOnCancel(cancellations::incrementAndGet).then(Mono.fromSupplier(() -> answer(request)));
        });
    }

    @Override
    public Mono<Relocation> relocate(RelocateRequest request) {
        return Mono.fromSupplier(() ->
                new Relocation(request.tables().stream().map(this::relocate).toList()));
    }

    private Relocated relocate(UpstreamTable known) {
        return tables.stream()
                .filter(known::isSameTableAs)
                .findAny()
                .or(() -> tables.stream()
                        .filter(table -> table.schema().equals(known.schema())
                                && table.name().equals(known.name()))
                        .findAny())
                .map(table -> new Relocated(table, null))
                .orElseGet(() -> new Relocated(null, "upstream table " + known.name() + " was dropped"));
    }

    @Override
    public Mono<Void> leave(LeaveRequest request) {
        return request.from().url().contains("gone")
                ? Mono.error(new FreshetException(ErrorCode.UPSTREAM_UNREACHABLE, "no answer"))
                : Mono.fromRunnable(() -> left.add(request.from().url()));
    }

    @Override
    public Mono<Long> awaitUpstream(AwaitRequest request) {
        return Mono.error(new AssertionError("the catalog never waits for an upstream"));
    }

    public Description answer(DescribeRequest request) {
        if (request.tables() == null) {
            return new Description(tables, List.of("table public.notes has no key and is left out"));
        }
        List<UpstreamTable> found = new ArrayList<>();
        for (TableName name : request.tables()) {
            found.add(tables.stream()
                    .filter(table -> (name.schema() == null || name.schema().equals(table.schema()))
                            && name.name().equalsIgnoreCase(table.name()))
                    .map(table -> name.decoding() == null ? table : table.decodedAs(name.decoding()))
                    .findAny()
                    .orElseThrow(() -> new FreshetException(ErrorCode.UNKNOWN_NAME, "no upstream table " + name)));
        }
        return new Description(found, List.of());
    }

    /** Runs a request's statements on a catalog, answering what they ask. */
    public Transaction complete(Catalog catalog, String sql, Inputs inputs) {
        Transaction transaction = new Transaction(catalog, Statements.parse(sql), inputs);
        for (Optional<DescribeRequest> needed = transaction.advance();
                needed.isPresent();
                needed = transaction.advance()) {
            inputs.supply(needed.get(), answer(needed.get()));
        }
        return transaction;
    }
}
