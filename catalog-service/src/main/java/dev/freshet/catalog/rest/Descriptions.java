package dev.freshet.catalog.rest;

import static org.springframework.util.StringUtils.capitalize;

import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.media.BooleanSchema;
import io.swagger.v3.oas.models.media.NumberSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.springdoc.core.customizers.GlobalOperationCustomizer;
import org.springframework.http.HttpHeaders;
import org.springframework.web.method.HandlerMethod;

/** Tells the OpenAPI document what the routes' signatures do not: operation ids, parameters, headers and statuses. */
final class Descriptions implements GlobalOperationCustomizer {
    private final List<ResourceRoutes<?, ?>> kinds;

    Descriptions(List<ResourceRoutes<?, ?>> kinds) {
        this.kinds = kinds;
    }

    @Override
    public Operation customize(Operation operation, HandlerMethod handler) {
        if (handler.getBeanType() == TransactionRoutes.class) {
            addTerms(operation);
        }
        kinds.stream()
                .filter(handler.getBeanType()::isInstance)
                .forEach(kind -> describe(operation, kind, handler.getMethod().getName()));
        return operation;
    }

    private static void describe(Operation operation, ResourceRoutes<?, ?> kind, String verb) {
        String noun = verb.equals("list") ? kind.collection() : Fields.spell(kind.kind());
        operation
                .operationId(verb + capitalize(noun))
                .summary(capitalize(verb) + " the " + noun)
                .tags(List.of(kind.collection()));
        ApiResponse ok = Objects.requireNonNull(operation.getResponses().get("200"));
        if (!Set.of("list", "delete", "rename").contains(verb)) {
            ok.addHeaderObject(
                    HttpHeaders.ETAG, header("The version of the definition, for If-Match. A dry run has none."));
        }
        if (verb.equals("list") || verb.equals("get")) {
            return;
        }
        addTerms(operation);
        if (verb.equals("delete")) {
            add(operation, "query", Parameters.CASCADE, new BooleanSchema(), "Also delete what depends on it.");
        }
        if (!verb.equals("create")) {
            add(
                    operation,
                    "header",
                    HttpHeaders.IF_MATCH,
                    new StringSchema(),
                    "Answer 412 unless the object has this ETag.");
        }
        if (verb.equals("create") || verb.equals("replace")) {
            add(
                    operation,
                    "header",
                    HttpHeaders.IF_NONE_MATCH,
                    new StringSchema(),
                    "With *, answer 412 if the object exists.");
            operation
                    .getResponses()
                    .addApiResponse(
                            "201",
                            new ApiResponse()
                                    .description("Created")
                                    .content(ok.getContent())
                                    .addHeaderObject(
                                            HttpHeaders.ETAG, header("The version of the definition, for If-Match."))
                                    .addHeaderObject(HttpHeaders.LOCATION, header("The new object's path.")));
        }
    }

    private static void addTerms(Operation operation) {
        add(
                operation,
                "query",
                Parameters.DRY_RUN,
                new BooleanSchema(),
                "Check the request, and list what it would change.");
        add(
                operation,
                "query",
                Parameters.TIMEOUT,
                new NumberSchema().format("double"),
                "After this long, nothing is changed. The default is 30.");
    }

    private static void add(Operation operation, String place, String name, Schema<?> type, String description) {
        operation.addParametersItem(
                new Parameter().in(place).name(name).schema(type).description(description));
    }

    private static Header header(String description) {
        return new Header().schema(new StringSchema()).description(description);
    }
}
