/** Committed records from given offsets on, with the partitions of each topic merged by time, in bounded memory. */
@NullMarked
package dev.freshet.ingest.kafka.fetch;

import org.jspecify.annotations.NullMarked;
