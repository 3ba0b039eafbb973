package dev.freshet.testkit.flink;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;

/** A process of a {@link TestFlink}. It ends when its input does, as when the JVM of the tests is killed. */
final class FlinkMain {
    static final String JOB_MANAGER = "jobmanager";

    private FlinkMain() {}

    /** Takes the process's name, and the folder of the settings. */
    public static void main(String[] arguments) throws Exception {
        Thread tether = new Thread(FlinkMain::haltAtEndOfInput, "tether");
        tether.setDaemon(true);
        tether.start();
        String[] options = {"--configDir", arguments[1]};
        if (arguments[0].equals(JOB_MANAGER)) {
            StandaloneSessionClusterEntrypoint.main(options);
        } else {
            TaskManagerRunner.main(options);
        }
    }

    private static void haltAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
