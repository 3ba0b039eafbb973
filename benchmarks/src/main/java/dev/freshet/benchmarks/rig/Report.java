package dev.freshet.benchmarks.rig;

import java.io.PrintStream;
import java.util.Locale;

/** Prints results as they come, as the rows of a Markdown table. */
public final class Report {
    private final PrintStream out;
    private boolean missed;

    public Report(PrintStream out) {
        this.out = out;
        out.println("| Work | Measured | Ratio | Target |\n|---|---|---|---|");
    }

    /** A ratio that must not exceed its target. {@code measured} gives the two figures that it is made of. */
    public void atMost(String work, String measured, double ratio, double target) {
        row(work, measured, ratio, "at most", target, ratio <= target);
    }

    public void atLeast(String work, String measured, double ratio, double target) {
        row(work, measured, ratio, "at least", target, ratio >= target);
    }

    public boolean missedATarget() {
        return missed;
    }

    private void row(String work, String measured, double ratio, String bound, double target, boolean met) {
        missed |= !met;
        out.printf(
                Locale.ROOT,
                "| %s | %s | %.2f | %s %s%s |%n",
                work,
                measured,
                ratio,
                bound,
                target,
                met ? "" : ": **missed**");
    }
}
