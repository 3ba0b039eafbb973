package dev.freshet.flink.cluster;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import dev.freshet.flink.spec.JobFault;
import java.io.BufferedOutputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.JsonNode;

/** The session cluster that the settings name. If they name none, every call fails and says so. */
public final class FlinkCluster {
    private static final String MAJOR_VERSION = "2.";

    private final @Nullable Rest rest;
    private final JobJar jar = new JobJar();

    /** Those who submit at the same time share one upload. */
    private final Mono<String> jarId = Mono.defer(this::findOrUpload)
            .cache(id -> Duration.ofSeconds(1), failure -> Duration.ZERO, () -> Duration.ZERO);

    public FlinkCluster(@Nullable URI url) {
        rest = url == null ? null : new Rest(url);
    }

    /** Fails unless it answers, is of a version that can run the jobs, and takes jars. */
    public Mono<Void> check() {
        return Mono.defer(() -> rest().get("/config"))
                .map(config -> config.path("flink-version").asString(""))
                .filter(version -> !version.isEmpty())
                .switchIfEmpty(Mono.error(() -> rest().unavailable("does not answer as Flink does")
                        .withHint("Set --flink-url to the address of its REST API, which is usually on port 8081.")))
                .flatMap(version -> version.startsWith(MAJOR_VERSION)
                        ? jars()
                        : Mono.error(rest().unavailable("has version " + version + ", and Freshet needs Flink 2")))
                .then();
    }

    Mono<Void> submit(String jobId, String argument) {
        return jarId.flatMap(id -> rest().post(
                                "/jars/" + id + "/run", Map.of("jobId", jobId, "programArgsList", List.of(argument))))
                .switchIfEmpty(Mono.error(() -> rest().unavailable("has lost the job's jar")))
                .then();
    }

    Mono<JobState> state(String jobId) {
        return Mono.defer(() -> rest().get("/jobs/" + jobId)).map(JobState::of).defaultIfEmpty(JobState.ENDED);
    }

    /** Why a job has failed, for its view's readers. */
    Mono<FreshetException> failure(String jobId) {
        return rest().get("/jobs/" + jobId + "/exceptions?maxExceptions=1")
                .map(answer ->
                        answer.at("/exceptionHistory/entries/0/stacktrace").asString(""))
                .defaultIfEmpty("")
                .map(trace -> JobFault.in(trace)
                        .orElseGet(() -> new FreshetException(
                                ErrorCode.FLINK_UNAVAILABLE,
                                "its Flink job " + jobId + " failed: " + Rest.rootCause(trace))));
    }

    /** Never fails: the job may have ended, and will end by itself if it has not. */
    Mono<Void> cancel(String jobId) {
        return Mono.defer(() -> rest().patch("/jobs/" + jobId + "?mode=cancel"))
                .onErrorComplete()
                .then();
    }

    private Mono<JsonNode> jars() {
        return rest().get("/jars")
                .switchIfEmpty(Mono.error(() -> rest().unavailable("takes no jars")
                        .withHint("Use a session cluster, and leave its web.submit.enable at true.")));
    }

    private Mono<String> findOrUpload() {
        return Mono.fromCallable(jar::name)
                .subscribeOn(Schedulers.boundedElastic())
                .flatMap(name -> jars().flatMapIterable(jars -> jars.path("files"))
                        .filter(file -> file.path("name").asString("").equals(name))
                        .map(file -> file.path("id").asString())
                        .next()
                        .switchIfEmpty(upload(name)));
    }

    private Mono<String> upload(String name) {
        return Mono.using(
                        () -> Files.createTempFile("freshet-job-", ".jar"),
                        file -> Mono.fromCallable(() -> {
                                    jar.write(new BufferedOutputStream(Files.newOutputStream(file)));
                                    return BodyPublishers.ofFile(file);
                                })
                                .flatMap(content -> upload(name, content)),
                        file -> file.toFile().delete())
                .subscribeOn(Schedulers.boundedElastic());
    }

    private Mono<String> upload(String name, HttpRequest.BodyPublisher content) {
        String boundary = UUID.randomUUID().toString();
        String head = "--" + boundary + "\r\nContent-Disposition: form-data; name=\"jarfile\"; filename=\"" + name
                + "\"\r\nContent-Type: application/java-archive\r\n\r\n";
        return rest().post(
                        "/jars/upload",
                        "multipart/form-data; boundary=" + boundary,
                        BodyPublishers.concat(
                                BodyPublishers.ofString(head),
                                content,
                                BodyPublishers.ofString("\r\n--" + boundary + "--\r\n")))
                .map(answer -> answer.path("filename").asString().replaceFirst(".*[/\\\\]", ""))
                .switchIfEmpty(Mono.error(() -> rest().unavailable("takes no jars")));
    }

    private Rest rest() {
        if (rest == null) {
            throw new FreshetException(ErrorCode.UNSUPPORTED, "runner = 'flink' needs a Flink cluster, and none is set")
                    .withHint("Start the catalog and query services with --flink-url, or use runner = 'local'.");
        }
        return rest;
    }
}
