/**
 * Runs table functions. They keep no state: a row gives the same rows whenever it comes or goes, with its own diff. The
 * output is made a batch at a time, as it is asked for, so a long series can be interrupted or abandoned at any batch.
 */
@NullMarked
package dev.freshet.dataflow.table;

import org.jspecify.annotations.NullMarked;
