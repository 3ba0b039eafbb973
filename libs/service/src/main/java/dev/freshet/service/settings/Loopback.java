package dev.freshet.service.settings;

import io.netty.util.NetUtil;
import java.net.InetAddress;

/** Tells this machine's own names from others. */
public final class Loopback {
    private Loopback() {}

    /** Whether a host is {@code localhost} or a loopback address. It looks up no name, as a stranger may control DNS. */
    public static boolean isHost(String host) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        return address == null ? host.equalsIgnoreCase("localhost") : address.isLoopbackAddress();
    }
}
