/** The engine alone, beside Flink, DuckDB and PostgreSQL. The data and queries derive from the TPC's benchmark H, and runs of them here are not comparable with published results. */
@NullMarked
package dev.freshet.benchmarks.tpch;

import org.jspecify.annotations.NullMarked;
