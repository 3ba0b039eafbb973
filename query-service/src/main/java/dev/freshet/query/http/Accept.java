package dev.freshet.query.http;

import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** Chooses what to answer in. */
final class Accept {
    static final String ARROW_VALUE = "application/vnd.apache.arrow.stream";
    static final MediaType ARROW = MediaType.valueOf(ARROW_VALUE);

    private Accept() {}

    /** JSON, or the type of a streamed result. */
    static MediaType result(HttpHeaders headers) {
        return best(headers, List.of(MediaType.APPLICATION_JSON, MediaType.APPLICATION_NDJSON, ARROW));
    }

    /** The first of the types that the client wants most. */
    static MediaType best(HttpHeaders headers, List<MediaType> offered) {
        List<MediaType> accepted = headers.getAccept();
        MediaType best = offered.get(0);
        double bestQuality = 0;
        for (MediaType type : offered) {
            for (MediaType wanted : accepted) {
                // To name a type counts for a little more than a wildcard.
                double quality = wanted.getQualityValue() * (wanted.isConcrete() ? 1 : 0.999);
                if (quality > bestQuality && wanted.includes(type)) {
                    best = type;
                    bestQuality = quality;
                }
            }
        }
        return best;
    }
}
