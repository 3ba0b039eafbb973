package dev.freshet.store.s3;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.columns.error.ErrorCode;
import dev.freshet.columns.error.FreshetException;
import java.net.URI;
import java.time.Duration;
import reactor.core.scheduler.Scheduler;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.client.config.SdkAdvancedAsyncClientOption;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3AsyncClientBuilder;

/** The SDK's client, set up to suit Amazon's S3 and its imitators alike. Making one may block. */
final class S3Connection implements AutoCloseable {
    private static final int EVENT_LOOPS = 2;
    private static final int MAX_CONNECTIONS = 32;
    private static final int MAX_ATTEMPTS = 4;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(60);

    private final SdkEventLoopGroup eventLoops;
    private final S3AsyncClient client;
    private final S3Failures failures;
    private final Scheduler workers;

    S3Connection(BlobSettings settings, Scheduler workers) {
        this.workers = workers;
        String endpoint = settings.endpoint();
        Region region = region(settings);
        AwsCredentialsProvider credentials = credentials(settings);
        failures = new S3Failures(endpoint == null ? "in " + region : "at " + endpoint);
        // The SDK would wait two seconds for a group of its own to close.
        eventLoops = SdkEventLoopGroup.builder().numberOfThreads(EVENT_LOOPS).build();
        S3AsyncClientBuilder builder = S3AsyncClient.builder()
                .region(region)
                .credentialsProvider(credentials)
                // One of the other modes asks the machine's metadata service.
                .defaultsMode(DefaultsMode.STANDARD)
                .forcePathStyle(requireNonNullElse(settings.pathStyle(), endpoint != null))
                // Many servers know neither the newer checksums nor signed chunks. Content-MD5 guards an upload, and
                // a frame's own checksum a download.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .overrideConfiguration(calls -> calls.apiCallTimeout(CALL_TIMEOUT)
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                                .maxAttempts(MAX_ATTEMPTS)
                                .build()))
                // Results go on to the workers at once, so they need no pool between.
                .asyncConfiguration(async ->
                        async.advancedOption(SdkAdvancedAsyncClientOption.FUTURE_COMPLETION_EXECUTOR, Runnable::run))
                .httpClientBuilder(NettyNioAsyncHttpClient.builder()
                        .eventLoopGroup(eventLoops)
                        .useNonBlockingDnsResolver(true)
                        .maxConcurrency(MAX_CONNECTIONS)
                        .connectionAcquisitionTimeout(CALL_TIMEOUT)
                        .connectionTimeout(CONNECT_TIMEOUT)
                        .readTimeout(SILENCE_TIMEOUT)
                        .writeTimeout(SILENCE_TIMEOUT));
        client = (endpoint == null ? builder : builder.endpointOverride(URI.create(endpoint))).build();
    }

    S3Blobs folder(S3Url url) {
        return new S3Blobs(client, url, failures, workers);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The threads are daemons, so nothing need wait for them.
    public void close() {
        client.close();
        eventLoops.eventLoopGroup().shutdownGracefully();
    }

    private static Region region(BlobSettings settings) {
        if (settings.region() != null) {
            return Region.of(settings.region());
        }
        try {
            return settings.endpoint() == null ? new DefaultAwsRegionProviderChain().getRegion() : Region.US_EAST_1;
        } catch (SdkException none) {
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "found no region for S3", none)
                    .withHint("Set freshet.s3.region, or freshet.s3.endpoint for a server that is not Amazon's.");
        }
    }

    private static AwsCredentialsProvider credentials(BlobSettings settings) {
        if (settings.accessKey() != null) {
            return StaticCredentialsProvider.create(
                    AwsBasicCredentials.create(settings.accessKey(), requireNonNull(settings.secretKey())));
        }
        DefaultCredentialsProvider found = DefaultCredentialsProvider.builder().build();
        try {
            found.resolveCredentials();
            return found;
        } catch (SdkException none) {
            found.close();
            throw new FreshetException(ErrorCode.INVALID_PARAMETER, "found no keys for S3: " + none.getMessage(), none)
                    .withHint("Set freshet.s3.access-key and freshet.s3.secret-key, or give this machine a role.");
        }
    }
}
