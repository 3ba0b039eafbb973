/**
 * Whether relations can be read, and how fresh their sources are. Reads, the system relations and failover all judge by
 * these rules.
 */
@NullMarked
package dev.freshet.service.health;

import org.jspecify.annotations.NullMarked;
