package dev.freshet.dataflow.operator;

/** One node of a running plan. It is used from one thread at a time. */
public interface Operator {
    /** How its output changes in this step: in the first or only one, all of it. It may do much of the work at once. */
    Rows open(Step step);

    /** A rough count of its rows, from the sizes of traces, for choosing a join's direction in a first step. */
    long estimatedRows(Step step);
}
