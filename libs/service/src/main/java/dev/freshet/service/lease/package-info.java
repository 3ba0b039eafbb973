/**
 * Shares work out among replicas. Each replica tries for the lease on every resource that should be worked on, and
 * works on those that it gets. Safety does not rest on this loop: the store refuses writes under a lease that has been
 * taken over, so work that is slow to notice a loss does no harm. After a crash, the survivors and the restarted
 * process find the leases free and start from what the store holds.
 */
@NullMarked
package dev.freshet.service.lease;

import org.jspecify.annotations.NullMarked;
