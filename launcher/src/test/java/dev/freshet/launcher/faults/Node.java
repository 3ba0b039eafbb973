package dev.freshet.launcher.faults;

import dev.freshet.testkit.FaultyProxy;
import java.util.List;

/** A process, with the connections that faults can break. */
interface Node {
    String name();

    void kill();

    void stop();

    void start();

    /** Stops it with SIGSTOP. */
    List<Suspension> pause();

    List<FaultyProxy> links();
}
