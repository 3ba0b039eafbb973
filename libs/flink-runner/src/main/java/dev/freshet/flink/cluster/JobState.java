package dev.freshet.flink.cluster;

import dev.freshet.store.job.ViewJobs;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a view's owner sees of its job. */
public enum JobState {
    STARTING,
    /** For slots. */
    WAITING,
    RUNNING,
    RESTARTING,
    FAILED,
    /** It finished, was cancelled, or is not known to the cluster. */
    ENDED;

    /** As {@code freshet.relations} has it. */
    public static String shown(ViewJobs.Job job) {
        return job.state().equals(RUNNING.wireName()) && !job.loaded() ? "loading" : job.state();
    }

    /** From the answer to {@code GET /jobs/:id}. Flink calls a job running before it has a single slot. */
    static JobState of(JsonNode job) {
        return switch (job.path("state").asString("")) {
            case "RUNNING" ->
                hasTasks(job, "CREATED", "SCHEDULED")
                        ? WAITING
                        : hasTasks(job, "DEPLOYING", "INITIALIZING") ? STARTING : RUNNING;
            case "RESTARTING", "FAILING", "SUSPENDED", "RECONCILING" -> RESTARTING;
            case "FAILED" -> FAILED;
            case "FINISHED", "CANCELLING", "CANCELED" -> ENDED;
            default -> STARTING;
        };
    }

    String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static boolean hasTasks(JsonNode job, String... states) {
        return job.path("vertices")
                .valueStream()
                .anyMatch(vertex -> Stream.of(states)
                        .anyMatch(state -> vertex.path("tasks").path(state).asInt(0) > 0));
    }
}
