package dev.freshet.client;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.client.api.AliasesApi;
import dev.freshet.client.api.CatalogApi;
import dev.freshet.client.api.HoldsApi;
import dev.freshet.client.api.IndexesApi;
import dev.freshet.client.api.RelationsApi;
import dev.freshet.client.api.RelationsApi.FollowChangesRequest;
import dev.freshet.client.api.RelationsApi.ReadRowsRequest;
import dev.freshet.client.api.SchemasApi;
import dev.freshet.client.api.SecretsApi;
import dev.freshet.client.api.SourcesApi;
import dev.freshet.client.api.SqlApi;
import dev.freshet.client.api.SubsourcesApi;
import dev.freshet.client.api.ViewsApi;
import dev.freshet.client.model.Problem;
import dev.freshet.client.model.RowsPage;
import dev.freshet.client.transport.ApiClient;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.codec.json.JacksonJsonDecoder;
import org.springframework.http.codec.json.JacksonJsonEncoder;
import org.springframework.web.reactive.function.client.ClientResponse;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The generated operations of one server, with paging and feeds. Threads may share it. */
public final class Freshet {
    /** A numeric keeps every digit. */
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNumberLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private final ApiClient transport;

    /** @param token null for a server without authentication */
    public Freshet(String url, @Nullable String token) {
        this(url, token, WebClient.builder());
    }

    /** @param http your own connector, as for TLS, and filters, as for a token that is renewed */
    public Freshet(String url, @Nullable String token, WebClient.Builder http) {
        WebClient client = http.clone()
                .codecs(codecs -> {
                    codecs.defaultCodecs().jacksonJsonEncoder(new JacksonJsonEncoder(JSON));
                    codecs.defaultCodecs().jacksonJsonDecoder(new JacksonJsonDecoder(JSON));
                    // The server limits the size of an answer.
                    codecs.defaultCodecs().maxInMemorySize(-1);
                })
                .defaultStatusHandler(status -> status.isError(), Freshet::failureOf)
                .build();
        transport = new ApiClient(client).setBasePath(url.replaceFirst("/+$", ""));
        if (token != null) {
            transport.setBearerToken(token);
        }
    }

    public SqlApi sql() {
        return new SqlApi(transport);
    }

    public RelationsApi relations() {
        return new RelationsApi(transport);
    }

    public SourcesApi sources() {
        return new SourcesApi(transport);
    }

    public SubsourcesApi subsources() {
        return new SubsourcesApi(transport);
    }

    public ViewsApi views() {
        return new ViewsApi(transport);
    }

    public AliasesApi aliases() {
        return new AliasesApi(transport);
    }

    public IndexesApi indexes() {
        return new IndexesApi(transport);
    }

    public HoldsApi holds() {
        return new HoldsApi(transport);
    }

    public SecretsApi secrets() {
        return new SecretsApi(transport);
    }

    public SchemasApi schemas() {
        return new SchemasApi(transport);
    }

    public CatalogApi catalog() {
        return new CatalogApi(transport);
    }

    /** Every page, all read at one time. They are fetched on demand. */
    public Flux<RowsPage> pages(ReadRowsRequest request) {
        return page(request, request.cursor())
                .expand(page -> page.getNext() == null ? Mono.empty() : page(request, page.getNext()));
    }

    /**
     * A relation's rows, and then its changes, one update for each progress line. A lost connection is resumed with
     * nothing missed or repeated.
     */
    public Flux<Update> follow(FollowChangesRequest request) {
        return Flux.defer(() -> new Feed(relations(), request).updates());
    }

    private Mono<RowsPage> page(ReadRowsRequest request, @Nullable String cursor) {
        return relations()
                .readRows(
                        request.name(),
                        request.asOf(),
                        request.consistency(),
                        cursor,
                        request.format(),
                        request.keyRange(),
                        request.limit(),
                        request.maxStalenessSeconds(),
                        request.minTime(),
                        request.order(),
                        request.select(),
                        request.timeoutSeconds(),
                        request.where());
    }

    /** An answer that is no problem, as from a proxy, fails as it would in any {@code WebClient}. */
    private static Mono<? extends Throwable> failureOf(ClientResponse response) {
        return response.headers()
                        .contentType()
                        .filter(MediaType.APPLICATION_PROBLEM_JSON::equalsTypeAndSubtype)
                        .isPresent()
                ? response.bodyToMono(Problem.class)
                        .<Throwable>map(ProblemException::new)
                        .switchIfEmpty(Mono.defer(response::createException))
                : response.createException();
    }
}
