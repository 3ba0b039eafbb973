/**
 * Runs PostgreSQL, from binaries on the class path, as a child process.
 *
 * <p>A server lives in one folder: {@code lock}, {@code password}, {@code postgres.log} and the cluster in
 * {@code data}. The operating system holds the lock for as long as the JVM lives, so whoever gets it may repair
 * what a crash left. The cluster is made under another name and renamed when it is whole, so an interrupted
 * {@code initdb} is simply done again. The server stops when its pipe from the JVM closes, which also happens when
 * the JVM is killed; one that is still there at the next start is stopped first.
 */
@NullMarked
package dev.freshet.embedded;

import org.jspecify.annotations.NullMarked;
