/**
 * The catalog's history. Each object is a JSON record that is valid from one time to another, so any past catalog can be
 * read. One statement commits a transaction's records, its commands, and the state of what it creates and drops.
 */
@NullMarked
package dev.freshet.store.catalog;

import org.jspecify.annotations.NullMarked;
