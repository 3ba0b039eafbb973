/** What is known of the jobs that maintain views on a Flink cluster, so that any process can show it. */
@NullMarked
package dev.freshet.store.job;

import org.jspecify.annotations.NullMarked;
