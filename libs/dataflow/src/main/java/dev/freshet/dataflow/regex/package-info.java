/**
 * PostgreSQL's regular expressions, run by RE2/J, so that one search takes time in proportion to its text.
 *
 * <p>A pattern is read in PostgreSQL's syntax and written in RE2's, with classes and case spelled out as ranges. What
 * needs backtracking is refused by name. Of the matches that start first, the longest is chosen, or the shortest if the
 * pattern's first quantifier is not greedy.
 */
@NullMarked
package dev.freshet.dataflow.regex;

import org.jspecify.annotations.NullMarked;
