package dev.freshet.embedded;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The user that PostgreSQL runs as, which may not be root.
 *
 * @param prefix the words that run a command as that user
 * @param ownerId who must own the cluster's files, as this process sees them
 */
record Account(List<String> prefix, int ownerId) {
    private static final Logger log = LoggerFactory.getLogger(Account.class);
    private static final int NOBODY = 65534;
    private static final List<String> SETPRIV =
            List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups", "--no-new-privs");

    /**
     * The ways for root to become another user, the least privileged first. The last three also pass through folders
     * that only root may enter.
     */
    static final List<Account> FOR_ROOT = List.of(
            new Account(SETPRIV, NOBODY),
            new Account(List.of("chroot", "--userspec=" + NOBODY + ":" + NOBODY, "--groups=" + NOBODY, "/"), NOBODY),
            new Account(List.of("runuser", "-u", "nobody", "--"), NOBODY),
            new Account(List.of("su", "-s", "/bin/sh", "-c", "exec \"$0\" \"$@\"", "--", "nobody"), NOBODY),
            keeping("dac_read_search"),
            new Account(List.of("unshare", "--user", "--map-user=" + NOBODY, "--map-group=" + NOBODY), 0),
            keeping("dac_override"));

    /** An ordinary user is themselves. Root becomes the first candidate that can reach the programs and the folder. */
    static Account choose(int userId, List<Account> candidates, Binaries binaries, Path folder)
            throws InterruptedException {
        if (userId != 0) {
            return new Account(List.of(), userId);
        }
        for (Account account : candidates) {
            if (account.canReach(binaries, folder)) {
                log.debug("PostgreSQL runs through {}", account.prefix);
                return account;
            }
        }
        throw new EmbeddedPostgresException("PostgreSQL does not run as root, and no other user can be given access to "
                + folder + " here; choose a folder whose parents every user may enter (such as one in /var/lib),"
                + " install setpriv (util-linux), or run as an ordinary user.");
    }

    static int currentUserId() throws IOException, InterruptedException {
        // The JDK's own answer is 0 for a user with no entry in /etc/passwd, which is common in containers.
        Process id = new ProcessBuilder("id", "-u").start();
        String answer = new String(id.getInputStream().readAllBytes(), StandardCharsets.US_ASCII);
        if (id.waitFor() != 0) {
            throw new IOException("id -u failed");
        }
        return Integer.parseUnsignedInt(answer.strip());
    }

    /** Runs the command as this user, with none of the caller's PostgreSQL settings or secrets in its environment. */
    ProcessBuilder command(List<String> words) {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(words);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(Path.of("/").toFile()).redirectErrorStream(true);
        builder.environment().keySet().retainAll(List.of("PATH", "LD_LIBRARY_PATH"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    /** Hands a file or a whole folder to this user. The top goes last, so that an interrupted change is redone. */
    void own(Path top) throws IOException {
        if (prefix.isEmpty() || Folders.ownerId(top) == ownerId) {
            return;
        }
        try (Stream<Path> paths = Files.walk(top)) {
            for (Path path : paths.sorted((a, b) -> b.compareTo(a)).toList()) {
                Files.setAttribute(path, "unix:gid", ownerId, LinkOption.NOFOLLOW_LINKS);
                Files.setAttribute(path, "unix:uid", ownerId, LinkOption.NOFOLLOW_LINKS);
            }
        }
    }

    private static Account keeping(String capability) {
        List<String> prefix = new ArrayList<>(SETPRIV);
        // Without that bit, access(2) ignores the capability.
        prefix.addAll(
                List.of("--securebits=+no_setuid_fixup", "--inh-caps=+" + capability, "--ambient-caps=+" + capability));
        return new Account(List.copyOf(prefix), NOBODY);
    }

    boolean canReach(Binaries binaries, Path folder) throws InterruptedException {
        String check = "test \"$(id -u)\" = " + NOBODY + " && cd \"$1\" && test -x \"$2\"";
        String postgres = binaries.program("postgres").toString();
        try {
            Process probe = command(List.of("/bin/sh", "-c", check, "sh", folder.toString(), postgres))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            probe.getOutputStream().close();
            return probe.waitFor() == 0;
        } catch (IOException e) {
            log.debug("Cannot run {}", prefix, e);
            return false;
        }
    }
}
