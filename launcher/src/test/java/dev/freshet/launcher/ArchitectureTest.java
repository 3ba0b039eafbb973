package dev.freshet.launcher;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final String TESTS = ArchitectureTest.class
            .getProtectionDomain()
            .getCodeSource()
            .getLocation()
            .getPath();
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains(TESTS))
            .importPackages("dev.freshet");

    @ParameterizedTest(name = "{0} may use only: {1}")
    @CsvSource(textBlock = """
            columns,   ''
            model,     columns
            dataflow,  columns
            sql,       columns model dataflow
            store,     columns model
            service,   columns model store
            flink,     columns model dataflow store
            plugin,    ''
            embedded,  ''
            testkit,   embedded
            gateway,   columns service
            ingest,    columns model store service
            transform, columns model store service dataflow sql plugin
            catalog,   columns model store service dataflow sql flink
            query,     columns model store service dataflow sql flink
            launcher,  columns service embedded gateway ingest transform catalog query
            """)
    void modulesKeepToTheirLines(String module, String allowed) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(module))
                .should()
                .dependOnClassesThat(resideInAPackage("dev.freshet..")
                        .and(not(resideInAnyPackage(packages(module + " " + allowed)))))
                .check(CLASSES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"columns", "model", "dataflow", "sql", "plugin"})
    void theEngineKnowsNothingOfSpringReactorOrInputAndOutput(String module) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(module))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..",
                        "reactor..",
                        "org.reactivestreams..",
                        "io.netty..",
                        "io.r2dbc..",
                        "java.sql..",
                        "java.net..",
                        "java.nio.file..",
                        "java.nio.channels..")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.io\\.(File|RandomAccessFile|Console).*")
                .check(CLASSES);
    }

    @ParameterizedTest
    @ValueSource(strings = {"store", "flink", "embedded", "launcher.client", "launcher.console"})
    void theseKnowNothingOfSpring(String module) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(module))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(CLASSES);
    }

    /** Flink's jars are not on the services' class path. */
    @Test
    void onlyWhatRunsOnAFlinkClusterKnowsFlink() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.freshet.flink.job", "dev.freshet.testkit..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.flink..", "dev.freshet.flink.job")
                .check(CLASSES);
    }

    @Test
    void onlyTheLauncherEndsTheProcess() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.freshet.launcher", "dev.freshet.service.run")
                .should()
                .callMethod(System.class, "exit", int.class)
                .check(CLASSES);
    }

    private static String[] packages(String modules) {
        return Arrays.stream(modules.strip().split(" "))
                .map(module -> "dev.freshet." + module + "..")
                .toArray(String[]::new);
    }
}
