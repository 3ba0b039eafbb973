package dev.freshet.ingest.mysql;

import dev.freshet.ingest.jdbc.JdbcLink;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlLink;
import dev.freshet.ingest.mysql.connection.MysqlSql;
import dev.freshet.ingest.mysql.history.History;
import dev.freshet.ingest.mysql.history.Renames;
import dev.freshet.ingest.mysql.table.MysqlTables;
import dev.freshet.ingest.upstream.Connector;
import dev.freshet.ingest.upstream.Endpoint;
import dev.freshet.ingest.upstream.Upstream;
import dev.freshet.model.catalog.SourceKind;
import dev.freshet.model.upstream.UpstreamTable;
import dev.freshet.service.api.IngestApi.Description;
import dev.freshet.service.api.IngestApi.Relocated;
import dev.freshet.service.api.IngestApi.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Follows the tables of a MySQL or MariaDB server. */
public final class MysqlConnector implements Connector {
    private final Mono<Renames> renames;

    public MysqlConnector() {
        this(Mono.empty());
    }

    private MysqlConnector(Mono<String> history) {
        renames = history.defaultIfEmpty("").map(text -> History.parse(text).renames());
    }

    @Override
    public SourceKind kind() {
        return SourceKind.MYSQL;
    }

    @Override
    public Connector remembering(Mono<String> history) {
        return new MysqlConnector(history);
    }

    @Override
    public Mono<Description> describe(Endpoint endpoint, @Nullable List<TableName> tables, @Nullable String name) {
        return ask(endpoint, sql -> MysqlTables.describe(sql, tables))
                .zipWith(
                        renames,
                        (found, known) -> new Description(
                                found.tables().stream().map(known::identify).toList(), found.notices()));
    }

    @Override
    public Mono<List<Relocated>> relocate(Endpoint endpoint, List<UpstreamTable> tables) {
        return renames.flatMap(known -> ask(endpoint, sql -> {
            List<Relocated> answers = new ArrayList<>();
            for (UpstreamTable table : tables) {
                Relocated found = MysqlTables.relocate(sql, known.current(table));
                answers.add(found.table() == null ? found : new Relocated(known.identify(found.table(), table), null));
            }
            return answers;
        }));
    }

    @Override
    public Upstream open(Endpoint endpoint, String name) {
        return new MysqlUpstream(new MysqlAddress(endpoint));
    }

    private static <T> Mono<T> ask(Endpoint endpoint, JdbcLink.Work<MysqlSql, T> question) {
        return Mono.using(() -> new MysqlLink(new MysqlAddress(endpoint), "describe"), link -> link.call(question));
    }
}
