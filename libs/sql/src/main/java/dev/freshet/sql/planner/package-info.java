/** The way from a parsed query to a plan that the engine can run, for reads and for views alike. */
@NullMarked
package dev.freshet.sql.planner;

import org.jspecify.annotations.NullMarked;
