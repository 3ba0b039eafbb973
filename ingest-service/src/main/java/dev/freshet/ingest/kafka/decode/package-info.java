/** What a record means: its row, by the formats, and its operation, by the envelope. A bad record is a row error. */
@NullMarked
package dev.freshet.ingest.kafka.decode;

import org.jspecify.annotations.NullMarked;
