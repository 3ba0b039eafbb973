/** Kafka's blocking clients, each on a thread of its own, and their failures in words that a user can act on. */
@NullMarked
package dev.freshet.ingest.kafka.client;

import org.jspecify.annotations.NullMarked;
