package dev.freshet.sql.parse;

import java.util.function.Supplier;
import org.antlr.v4.runtime.tree.ParseTree;

/**
 * Bounds the depth of a syntax tree. The parser reads a chain of operators or joins in a loop, but the chain is a deep
 * tree to every later stage, and those recurse.
 */
final class Depth {
    private static final int MAX_LEVELS = 200;

    private int levels;

    <T> T within(ParseTree tree, Supplier<T> reader) {
        descend(tree);
        T result = reader.get();
        ascend();
        return result;
    }

    void descend(ParseTree tree) {
        if (++levels > MAX_LEVELS) {
            throw Refusals.tooDeep(Trees.position(tree));
        }
    }

    void ascend() {
        levels--;
    }
}
