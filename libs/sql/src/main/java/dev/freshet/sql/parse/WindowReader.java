package dev.freshet.sql.parse;

import static dev.freshet.sql.parse.Trees.position;

import dev.freshet.dataflow.plan.Frame;
import dev.freshet.dataflow.plan.Frame.Edge;
import dev.freshet.sql.parse.SqlParser.FrameBoundContext;
import dev.freshet.sql.parse.SqlParser.FunctionCallContext;
import dev.freshet.sql.parse.SqlParser.NameContext;
import dev.freshet.sql.parse.SqlParser.SelectContext;
import dev.freshet.sql.parse.SqlParser.WindowContext;
import dev.freshet.sql.syntax.Select;
import dev.freshet.sql.syntax.Window;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads windows and their frames. */
final class WindowReader {
    private final TermReader terms;

    WindowReader(TermReader terms) {
        this.terms = terms;
    }

    List<Select.NamedWindow> named(SelectContext tree) {
        List<NameContext> names = tree.name();
        List<WindowContext> windows = tree.window();
        return IntStream.range(0, names.size())
                .mapToObj(index -> new Select.NamedWindow(names.get(index).getText(), read(windows.get(index))))
                .toList();
    }

    @Nullable
    Window over(FunctionCallContext tree) {
        if (tree.name() != null) {
            return new Window(tree.name().getText(), true, List.of(), List.of(), null, position(tree.name()));
        }
        return tree.window() == null ? null : read(tree.window());
    }

    private Window read(WindowContext tree) {
        return new Window(
                tree.name() == null ? null : tree.name().getText(),
                false,
                TermReader.flattened(terms.list(tree.expressions())),
                terms.order(tree.orderBy()),
                tree.unit == null ? null : frame(tree),
                position(tree));
    }

    private Window.Extent frame(WindowContext tree) {
        Window.Bound start = bound(tree.frameBound(0));
        Window.Bound end =
                tree.BETWEEN() == null ? new Window.Bound(Edge.CURRENT_ROW, null) : bound(tree.frameBound(1));
        int position = position(tree.unit);
        if (start.edge() == Edge.UNBOUNDED_FOLLOWING) {
            throw Refusals.invalid("frame start cannot be UNBOUNDED FOLLOWING", position);
        }
        if (end.edge() == Edge.UNBOUNDED_PRECEDING) {
            throw Refusals.invalid("frame end cannot be UNBOUNDED PRECEDING", position);
        }
        if (start.edge().compareTo(end.edge()) > 0) {
            throw Refusals.invalid(
                    "frame starting from " + (start.edge() == Edge.CURRENT_ROW ? "current" : "following")
                            + " row cannot have preceding rows",
                    position);
        }
        return new Window.Extent(Frame.Unit.valueOf(Trees.upper(tree.unit)), start, end, exclusion(tree), position);
    }

    private Window.Bound bound(FrameBoundContext tree) {
        boolean preceding = tree.PRECEDING() != null;
        if (tree.value() != null) {
            return new Window.Bound(preceding ? Edge.PRECEDING : Edge.FOLLOWING, terms.visit(tree.value()));
        }
        Edge unbounded = preceding ? Edge.UNBOUNDED_PRECEDING : Edge.UNBOUNDED_FOLLOWING;
        return new Window.Bound(tree.CURRENT() != null ? Edge.CURRENT_ROW : unbounded, null);
    }

    private static Frame.Exclusion exclusion(WindowContext tree) {
        if (tree.CURRENT() != null) {
            return Frame.Exclusion.CURRENT_ROW;
        }
        if (tree.GROUP() != null) {
            return Frame.Exclusion.GROUP;
        }
        return tree.TIES() != null ? Frame.Exclusion.TIES : Frame.Exclusion.NO_OTHERS;
    }
}
