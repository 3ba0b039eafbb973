package dev.freshet.gateway.proxy;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** Tells the requests that change nothing. In doubt, a request is a write. */
final class Repeatable {
    /** No statement that begins so changes anything, and a request that has one beside a change is refused whole. */
    private static final Pattern QUERY = Pattern.compile("(?i)(?:select|with|table|values|explain)\\b");

    /** A comment with another inside it is not matched. */
    private static final Pattern FILLER =
            Pattern.compile("[\\s(]++|--[^\\r\\n]*+|/\\*(?:[^*/]++|\\*(?!/)|/(?!\\*))*+\\*/");

    private Repeatable() {}

    static boolean isRead(ServerHttpRequest request, byte[] body) {
        HttpMethod method = request.getMethod();
        return method.equals(HttpMethod.GET)
                || method.equals(HttpMethod.HEAD)
                || (method.equals(HttpMethod.POST) && request.getPath().value().equals("/v1/sql") && holdsQuery(body));
    }

    private static boolean holdsQuery(byte[] body) {
        boolean found = false;
        try (JsonParser json = JsonMapper.shared().createParser(body)) {
            json.nextToken();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                JsonToken value = json.nextToken();
                if (name.equals("sql")) {
                    if (value != JsonToken.VALUE_STRING || !isQuery(json.getString())) {
                        return false;
                    }
                    found = true;
                }
                json.skipChildren();
            }
            return found;
        } catch (JacksonException malformed) {
            return false;
        }
    }

    private static boolean isQuery(String sql) {
        Matcher filler = FILLER.matcher(sql);
        int start = 0;
        while (filler.region(start, sql.length()).lookingAt()) {
            start = filler.end();
        }
        return QUERY.matcher(sql).region(start, sql.length()).lookingAt();
    }
}
