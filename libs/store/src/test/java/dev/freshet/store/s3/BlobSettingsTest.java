package dev.freshet.store.s3;

import static dev.freshet.store.Shop.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.columns.error.ErrorCode;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlobSettingsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            s3://bucket,                s3://bucket
            s3://bucket/,               s3://bucket
            ' S3://my.bucket/a/B_1// ', s3://my.bucket/a/B_1
            s3://bucket/env=prod/v1.2,  s3://bucket/env=prod/v1.2
            """)
    void aStoresFolderLiesUnderTheUrlHoweverThatIsSpelled(String given, String url) {
        UUID identity = UUID.randomUUID();

        S3Url folder = new BlobSettings(given, null, null, null, null, null, null).folderOf(identity);

        assertThat(folder).hasToString(url + "/" + identity).isEqualTo(S3Url.parse(folder.toString()));
        assertThat(folder.parent()).hasToString(url);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            freshet.blobs,         bucket/prefix,           ,                      ,        ,         ,
            freshet.blobs,         s3://,                   ,                      ,        ,         ,
            freshet.blobs,         s3://Bucket,             ,                      ,        ,         ,
            freshet.blobs,         s3://key:hunter2@bucket, ,                      ,        ,         ,
            freshet.blobs,         s3://host:9000/bucket,   ,                      ,        ,         ,
            freshet.blobs,         s3://bucket/a?s=hunter2, ,                      ,        ,         ,
            freshet.blobs,         s3://bucket/../a,        ,                      ,        ,         ,
            freshet.blobs,         s3://bucket/a//b,        ,                      ,        ,         ,
            freshet.s3.endpoint,   s3://bucket,             host:9000,             ,        ,         ,
            freshet.s3.endpoint,   s3://bucket,             http://host:99999,     ,        ,         ,
            freshet.s3.endpoint,   s3://bucket,             http://a:hunter2@host, ,        ,         ,
            freshet.s3.region,     s3://bucket,             ,                      EU West, ,         ,
            freshet.s3.secret-key, s3://bucket,             ,                      ,        key,      ,
            freshet.s3.access-key, s3://bucket,             ,                      ,        ,         hunter2,
            freshet.s3.access-key, s3://bucket,             ,                      ,        two keys, hunter2,
            freshet.s3.keep,       s3://bucket,             ,                      ,        ,         ,        PT-1S
            """)
    void aBadValueIsNamedAndNotQuoted(
            String setting, String url, String endpoint, String region, String access, String secret, Duration keep) {
        assertThatThrownBy(() -> new BlobSettings(url, endpoint, region, access, secret, null, keep))
                .satisfies(failure(ErrorCode.INVALID_PARAMETER, setting))
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void blanksAreNoValuesAndKeysAreTrimmedAndNeverShown() {
        BlobSettings settings = new BlobSettings("s3://bucket", null, null, "key\n", "hunter2\n", null, null);

        assertThat(new BlobSettings("", " ", "", "", "", null, null)).isEqualTo(BlobSettings.IN_STORE);
        assertThat(settings.secretKey()).isEqualTo("hunter2");
        assertThat(settings).hasToString("blobs in s3://bucket");
    }
}
