/**
 * The services' side: submits jobs, watches them and cancels them, through Flink's REST API and with none of its classes.
 *
 * <p>A job writes under the lease of the owner that submitted it. When that lease ends, the job can commit nothing more,
 * and ends by itself. So to cancel it is only a courtesy, and the next owner always submits a job of its own.
 */
@NullMarked
package dev.freshet.flink.cluster;

import org.jspecify.annotations.NullMarked;
