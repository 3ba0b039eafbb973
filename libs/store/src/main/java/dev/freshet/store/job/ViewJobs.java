package dev.freshet.store.job;

import dev.freshet.store.database.Database;
import dev.freshet.store.database.Fields;
import dev.freshet.store.lease.Lease;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Each view's latest job. Every write is under the view's lease. */
public final class ViewJobs {
    private final Database database;

    /**
     * A job as its view's owner last saw it.
     *
     * @param id absent if none could be submitted yet
     * @param loaded whether it has built its operators' state since it last started
     */
    public record Job(@Nullable String id, String state, boolean loaded) {}

    public ViewJobs(Database database) {
        this.database = database;
    }

    /** Notes a job that takes the place of any other. */
    public Mono<Void> begin(Lease lease, long viewId, String jobId, String state) {
        return database.run("SELECT report_job($1, $2, $3, $4)", lease.epoch(), viewId, jobId, state);
    }

    public Mono<Void> report(Lease lease, long viewId, String state) {
        return database.run("SELECT report_job($1, $2, NULL, $3)", lease.epoch(), viewId, state);
    }

    /** For the job itself. Once it has loaded, a view that is up to date is no longer failed. */
    public Mono<Void> reportLoaded(Lease lease, long viewId, boolean loaded) {
        return database.run("SELECT report_job_loaded($1, $2, $3)", lease.epoch(), viewId, loaded);
    }

    public Mono<Job> of(long viewId) {
        return database.row(
                "SELECT job_id, job_state, job_loaded FROM collection WHERE id = $1 AND job_state IS NOT NULL",
                ViewJobs::job,
                viewId);
    }

    /** By the view's id. */
    public Mono<Map<Long, Job>> all() {
        return database.rows(
                        "SELECT id, job_id, job_state, job_loaded FROM collection WHERE job_state IS NOT NULL",
                        row -> Map.entry(row.number("id"), job(row)))
                .flatMapIterable(rows -> rows)
                .collectMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    private static Job job(Fields row) {
        return new Job(
                row.optional("job_id", String.class), row.text("job_state"), row.get("job_loaded", Boolean.class));
    }
}
