/** A real Kafka broker for tests. */
@NullMarked
package dev.freshet.testkit.kafka;

import org.jspecify.annotations.NullMarked;
