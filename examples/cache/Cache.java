package examples.cache;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A copy of a relation in memory. Whatever befalls its connection, it holds exactly the rows of one time. */
public final class Cache {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final int TOO_SLOW = 429;
    /** A feed speaks every second, so a connection that is silent for this long is dead. */
    private static final int SILENCE_MILLIS = 10_000;

    private final String feed;
    /** Each row, and how many times the relation has it. */
    private final Map<JsonNode, Integer> counts = new HashMap<>();

    private List<String> columns = List.of();
    private long time;
    /** Whether the next connection starts from all the rows, and not from {@link #time}. */
    private boolean reload = true;

    /** The rows as of a time, which is 0 until the first have come. */
    public record Contents(long time, List<String> columns, List<JsonNode> rows) {}

    public Cache(String server, String relation) {
        // As text, every digit is kept, and a row that leaves is equal to the one that came.
        feed = server + "/v1/relations/" + relation + "/changes?format=text&timeoutSeconds=5";
    }

    /** Follows the relation, and prints the cache each time Enter is pressed. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 2) {
            System.err.println("usage: Cache SERVER RELATION");
            System.exit(2);
        }
        Cache cache = new Cache(arguments[0], arguments[1]);
        Thread follower = new Thread(cache::follow);
        follower.setDaemon(true);
        follower.start();
        BufferedReader keyboard = reader(System.in);
        while (keyboard.readLine() != null) {
            System.out.println(JSON.writeValueAsString(cache.contents()));
        }
    }

    public synchronized Contents contents() {
        List<JsonNode> rows = new ArrayList<>();
        counts.forEach((row, count) -> rows.addAll(Collections.nCopies(count, row)));
        return new Contents(time, columns, rows);
    }

    /** Keeps the cache current, on one thread, until that is interrupted. */
    public void follow() {
        try {
            for (long pause = 100; !Thread.interrupted(); pause = Math.min(2 * pause, 5_000)) {
                long before = time;
                try {
                    readOneConnection();
                } catch (IOException | JacksonException lost) {
                    System.err.println("reconnecting: " + lost.getMessage());
                }
                pause = time == before ? pause : 100;
                Thread.sleep(pause);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void readOneConnection() throws IOException {
        URI uri = URI.create(reload ? feed : feed + "&after=" + time);
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
        connection.setRequestProperty("Accept", "application/x-ndjson");
        connection.setConnectTimeout(SILENCE_MILLIS);
        connection.setReadTimeout(SILENCE_MILLIS);
        try {
            if (connection.getResponseCode() >= 400 && connection.getErrorStream() != null) {
                throw failure(JSON.readTree(connection.getErrorStream()));
            }
            BufferedReader lines = reader(connection.getInputStream());
            // What no progress line has covered dies with the connection, and the next one sends it again.
            List<JsonNode> pending = new ArrayList<>();
            for (String text; !Thread.currentThread().isInterrupted() && (text = lines.readLine()) != null; ) {
                JsonNode line = JSON.readTree(text);
                switch (line.path("type").asString()) {
                    case "columns", "change" -> pending.add(line);
                    case "progress" -> {
                        apply(pending, line.get("time").asLong());
                        pending.clear();
                    }
                    case "error" -> throw failure(line.get("problem"));
                    default -> {}
                }
            }
        } finally {
            connection.disconnect();
        }
    }

    private synchronized void apply(List<JsonNode> lines, long newTime) {
        if (reload) {
            counts.clear();
            reload = false;
        }
        for (JsonNode line : lines) {
            if (line.has("columns")) {
                // The rows need no care: those with the old columns leave as changes of their own.
                columns = line.get("columns")
                        .valueStream()
                        .map(column -> column.get("name").asString())
                        .toList();
            } else {
                counts.merge(
                        line.get("row"), line.get("diff").asInt(), (had, diff) -> had + diff == 0 ? null : had + diff);
            }
        }
        time = newTime;
    }

    private IOException failure(JsonNode problem) {
        // Only a busy or absent server is sure to go on from the same time. The old rows serve until all the new ones
        // are here.
        int status = problem.path("status").asInt();
        reload |= status != TOO_SLOW && status < 500;
        return new IOException(problem.path("detail").asString());
    }

    private static BufferedReader reader(InputStream in) {
        return new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8));
    }
}
