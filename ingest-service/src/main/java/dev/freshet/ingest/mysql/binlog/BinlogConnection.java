package dev.freshet.ingest.mysql.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.freshet.ingest.mysql.connection.BinlogPosition;
import dev.freshet.ingest.mysql.connection.MysqlAddress;
import dev.freshet.ingest.mysql.connection.MysqlServer;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** One replication connection, which is never made again. While its inbox is full, the socket holds the server back. */
final class BinlogConnection {
    private static final int HEARTBEATS_PER_SILENCE = 4;

    /** The server would otherwise give up on us after a minute of back-pressure. */
    private static final Duration WRITE_TIMEOUT = Duration.ofHours(1);

    /** Without it, MariaDB rewrites its own events into ones that MySQL knows. */
    private static final int MARIADB_GTID_CAPABILITY = 4;

    private final BinaryLogClient client;
    private final Inbox inbox;
    private final Socket socket = new Socket();

    BinlogConnection(MysqlAddress address, MysqlServer server, BinlogPosition from, Inbox inbox) {
        this.inbox = inbox;
        client = address.binlogClient(server);
        client.setBinlogFilename(from.file());
        client.setBinlogPosition(from.offset());
        // A server ends the stream of any other replica with the same id. Those that people choose are low.
        client.setServerId(ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE));
        client.setMariaDbSlaveCapability(MARIADB_GTID_CAPABILITY);
        client.setKeepAlive(false);
        client.setHeartbeatInterval(address.silence().toMillis() / HEARTBEATS_PER_SILENCE);
        client.setNetWriteTimeout(WRITE_TIMEOUT.toSeconds());
        client.setSocketFactory(() -> {
            socket.setSoTimeout((int) address.silence().toMillis());
            return socket;
        });
        client.setEventDeserializer(new Receiver());
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient failed, Exception failure) {
                end(failure);
            }

            @Override
            public void onEventDeserializationFailure(BinaryLogClient failed, Exception failure) {
                end(failure);
            }
        });
    }

    /** Reads until the connection ends, and tells the inbox why it did. */
    void read() {
        try {
            client.connect();
            end(new EOFException("the server ended the stream"));
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            end(e);
        }
    }

    void end(Throwable why) {
        inbox.end(why);
        try {
            socket.close();
        } catch (IOException e) {
            why.addSuppressed(e);
        }
    }

    /** Takes the events whole. The client, which would lose those of types that it does not know, gets blanks. */
    private final class Receiver extends EventDeserializer {
        private int checksumBytes;

        /** The client's only way to say whether the events before the first format event have checksums. */
        @Override
        @SuppressWarnings("deprecation")
        public void setChecksumType(ChecksumType type) {
            checksumBytes = type.getLength();
        }

        @Override
        public com.github.shyiko.mysql.binlog.event.Event nextEvent(ByteArrayInputStream in) throws IOException {
            Event event = Event.read(in, checksumBytes);
            if (event.kind() == Event.Kind.FORMAT) {
                checksumBytes = event.checksumBytes();
            }
            inbox.put(event);
            EventHeaderV4 blank = new EventHeaderV4();
            blank.setEventType(EventType.UNKNOWN);
            return new com.github.shyiko.mysql.binlog.event.Event(blank, null);
        }
    }
}
