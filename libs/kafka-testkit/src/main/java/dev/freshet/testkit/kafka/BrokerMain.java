package dev.freshet.testkit.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import kafka.Kafka;
import kafka.tools.StorageTool;

/** The process of a {@link LocalBroker}. It ends when its input does, as when the JVM of the tests is killed. */
final class BrokerMain {
    private BrokerMain() {}

    /** Takes the file of settings, and the cluster's id. */
    public static void main(String[] arguments) {
        Thread tether = new Thread(BrokerMain::haltAtEndOfInput, "tether");
        tether.setDaemon(true);
        tether.start();
        StorageTool.execute(
                new String[] {"format", "--ignore-formatted", "--config", arguments[0], "--cluster-id=" + arguments[1]},
                System.out);
        Kafka.main(new String[] {arguments[0]});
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
