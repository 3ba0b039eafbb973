package dev.freshet.gateway.console;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.MediaType;
import org.springframework.util.DigestUtils;
import org.springframework.util.StringUtils;

/** One of the console's files. All are read at start-up, so a request touches no disk and can name nothing else. */
record ConsoleFile(MediaType type, String etag, byte[] bytes) {
    private static final String FOLDER = "dev/freshet/gateway/console/";
    private static final Map<String, MediaType> TYPES = Map.of(
            "html", new MediaType("text", "html", StandardCharsets.UTF_8),
            "css", new MediaType("text", "css", StandardCharsets.UTF_8),
            "js", new MediaType("text", "javascript", StandardCharsets.UTF_8),
            "svg", new MediaType("image", "svg+xml"));

    /** Every file, by its path within the console's folder. */
    static Map<String, ConsoleFile> readAll() throws IOException {
        Map<String, ConsoleFile> files = new HashMap<>();
        for (Resource resource :
                new PathMatchingResourcePatternResolver().getResources("classpath*:" + FOLDER + "**")) {
            String address = resource.getURL().toString();
            MediaType type = TYPES.get(String.valueOf(StringUtils.getFilenameExtension(address)));
            if (type != null) {
                byte[] bytes = resource.getContentAsByteArray();
                files.put(
                        address.substring(address.lastIndexOf(FOLDER) + FOLDER.length()),
                        new ConsoleFile(type, DigestUtils.md5DigestAsHex(bytes), bytes));
            }
        }
        return Map.copyOf(files);
    }
}
