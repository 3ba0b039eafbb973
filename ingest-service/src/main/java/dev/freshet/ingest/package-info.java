/** The ingest service: it reads upstreams into the store's change logs and snapshots. */
@NullMarked
package dev.freshet.ingest;

import org.jspecify.annotations.NullMarked;
