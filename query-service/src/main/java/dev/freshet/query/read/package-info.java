/** One-shot queries: planning them, choosing their time, and running them on the replicas. */
@NullMarked
package dev.freshet.query.read;

import org.jspecify.annotations.NullMarked;
