package dev.freshet.store.s3;

import dev.freshet.store.payload.Blobs;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.utils.Md5Utils;

/** The objects of one folder. Results arrive on a worker thread. */
final class S3Blobs implements Blobs {
    private static final int DELETES_IN_FLIGHT = 8;

    private final S3AsyncClient client;
    private final S3Url url;
    private final S3Failures failures;
    private final Scheduler workers;

    S3Blobs(S3AsyncClient client, S3Url url, S3Failures failures, Scheduler workers) {
        this.client = client;
        this.url = url;
        this.failures = failures;
        this.workers = workers;
    }

    S3Url url() {
        return url;
    }

    @Override
    public Mono<Void> put(String key, byte[] bytes) {
        return call(
                        "write to",
                        () -> client.putObject(
                                request -> request.bucket(url.bucket())
                                        .key(url.prefix() + key)
                                        .contentMD5(Md5Utils.md5AsBase64(bytes)),
                                AsyncRequestBody.fromBytesUnsafe(bytes)))
                .then();
    }

    @Override
    public Mono<byte[]> get(String key) {
        return call(
                        "read from",
                        () -> client.getObject(
                                request -> request.bucket(url.bucket()).key(url.prefix() + key),
                                AsyncResponseTransformer.<GetObjectResponse>toBytes()))
                .map(ResponseBytes::asByteArrayUnsafe)
                .onErrorComplete(S3Blobs::isAbsence);
    }

    /** One request for each, as not every server can delete many at once. */
    @Override
    public Mono<Void> delete(List<String> keys) {
        return Flux.fromIterable(keys)
                .flatMap(
                        key -> call(
                                        "delete from",
                                        () -> client.deleteObject(request ->
                                                request.bucket(url.bucket()).key(url.prefix() + key)))
                                .onErrorComplete(S3Blobs::isAbsence),
                        DELETES_IN_FLIGHT)
                .then();
    }

    Mono<Boolean> has(String key) {
        return call(
                        "read from",
                        () -> client.headObject(
                                request -> request.bucket(url.bucket()).key(url.prefix() + key)))
                .onErrorComplete(S3Blobs::isAbsence)
                .hasElement();
    }

    /** The names of all its objects, a page at a time. */
    Flux<String> keys(int pageSize) {
        return page(listing(pageSize).build())
                .expand(page -> Boolean.TRUE.equals(page.isTruncated())
                        ? page(listing(pageSize)
                                .continuationToken(page.nextContinuationToken())
                                .build())
                        : Mono.empty())
                .concatMapIterable(ListObjectsV2Response::contents, 1)
                .map(object -> object.key().substring(url.prefix().length()));
    }

    /** Tries all that a store needs of it. Listing comes first, since some servers make a bucket that is written to. */
    Mono<Void> probe() {
        String key = UUID.randomUUID().toString();
        return page(listing(1).build())
                .then(put(key, new byte[1]))
                .then(get(key))
                .then(delete(List.of(key)));
    }

    @Override
    public String toString() {
        return failures.name(url);
    }

    private ListObjectsV2Request.Builder listing(int pageSize) {
        return ListObjectsV2Request.builder()
                .bucket(url.bucket())
                .prefix(url.prefix())
                .maxKeys(pageSize);
    }

    private Mono<ListObjectsV2Response> page(ListObjectsV2Request request) {
        return call("list", () -> client.listObjectsV2(request));
    }

    /** A call starts on a worker, since the SDK looks up credentials, which blocks, and hashes the body there. */
    private <T> Mono<T> call(String action, Supplier<CompletableFuture<T>> request) {
        return Mono.fromFuture(request)
                .subscribeOn(workers)
                .publishOn(workers)
                .onErrorMap(failure -> failures.explain(action, url, failure));
    }

    private static boolean isAbsence(Throwable explained) {
        return explained.getCause() instanceof NoSuchKeyException;
    }
}
