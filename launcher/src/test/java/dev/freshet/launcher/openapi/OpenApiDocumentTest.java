package dev.freshet.launcher.openapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.freshet.columns.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class OpenApiDocumentTest {
    private static final SchemaRegistry SCHEMAS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static JsonNode document;

    @BeforeAll
    static void make() throws IOException {
        document = OpenApiDocument.make();
        if (Boolean.getBoolean("openapi.rewrite")) {
            Files.writeString(OpenApiDocument.FILE, OpenApiDocument.text(document));
        }
    }

    @Test
    void theCheckedInFileIsWhatTheCodeGives() {
        assertThat(OpenApiDocument.FILE)
                .as("the document, which clients/update-openapi rewrites")
                .hasContent(OpenApiDocument.text(document));
    }

    /** They are the names of the clients' methods. Add to this list, and change nothing in it. */
    @Test
    void operationIdsStay() {
        assertThat(Route.allOf(document)).extracting(Route::id).containsExactlyInAnyOrder("""
                runSql readRows followChanges runTransaction
                listSources getSource createSource replaceSource deleteSource pauseSource resumeSource resyncSource
                listSubsources getSubsource createSubsource replaceSubsource deleteSubsource renameSubsource rebuildSubsource
                listViews getView createView replaceView deleteView renameView
                listAliases getAlias createAlias replaceAlias deleteAlias renameAlias rollbackAlias
                listIndexes getIndex createIndex replaceIndex deleteIndex renameIndex
                listHolds getHold createHold replaceHold deleteHold advanceHold
                listSecrets getSecret createSecret replaceSecret deleteSecret
                listSchemas getSchema createSchema replaceSchema deleteSchema
                """.strip()
                .split("\\s+"));
    }

    @Test
    void everyOperationIsDescribedAndHasAKnownTag() {
        assertThat(Route.allOf(document)).allSatisfy(route -> {
            assertThat(route.operation().has("summary")).as(route.id()).isTrue();
            assertThat(route.tag()).isIn(document.get("tags").findValuesAsString("name"));
            assertThat(route.operation().get("responses").propertyNames()).contains("200", "default");
        });
    }

    @Test
    void everyReferenceLeadsSomewhereAndEverySchemaIsUsed() {
        List<String> references = document.findValuesAsString("$ref");

        assertThat(references)
                .noneMatch(reference -> document.at(reference.substring(1)).isMissingNode());
        assertThat(document.at("/components/schemas").propertyNames())
                .allMatch(name -> references.contains("#/components/schemas/" + name));
    }

    /** {@link ExamplesTest} shows that the server answers as the examples do, so its answers fit too. */
    @Test
    void everyOperationHasAnExampleThatFitsItsSchemas() {
        List<Example> examples = Example.all();

        assertThat(Route.allOf(document))
                .extracting(Route::id)
                .isSubsetOf(examples.stream()
                        .filter(example -> !example.isFailure())
                        .map(example -> example.route(document).id())
                        .toList());
        for (Example example : examples) {
            Route route = example.route(document);
            example.parameters().forEachEntry((name, value) -> assertFits(value, route.parameter(name)));
            if (!example.request().isMissingNode()) {
                assertFits(
                        example.request(),
                        route.operation().at("/requestBody/content").get(Example.JSON));
            }
            JsonNode answer = example.response();
            assertFits(
                    answer.isString()
                            ? JsonMapper.shared()
                                    .readTree(answer.asString().lines().collect(Collectors.joining(",", "[", "]")))
                            : answer,
                    example.responseIn(document));
        }
    }

    /** Generators make clumsy types of these. */
    @Test
    void noSchemaIsAUnion() {
        assertThat(OpenApiDocument.text(document)).doesNotContain("\"oneOf\"", "\"anyOf\"");
    }

    @Test
    void theManualListsEveryErrorCodeUnderItsStatus() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("../docs/http.md"));

        assertThat(ErrorCode.values())
                .allSatisfy(code -> assertThat(lines)
                        .filteredOn(line -> line.matches("\\| [^|]*" + Problems.statusOf(code) + "[^|]* \\|.*"))
                        .anyMatch(line -> line.contains("`" + code.wireName() + "`"), code.wireName()));
    }

    /** Stricter than the document, which lets later versions add fields: here each must be described. */
    private static void assertFits(JsonNode value, JsonNode described) {
        ObjectNode schema = (ObjectNode) described.required("schema").deepCopy();
        JsonNode all = document.at("/components/schemas").deepCopy();
        all.forEach(each -> ((ObjectNode) each).put("additionalProperties", false));
        schema.putObject("components").set("schemas", all);

        assertThat(SCHEMAS.getSchema(schema).validate(value)).as("%s", value).isEmpty();
    }
}
