package dev.freshet.embedded;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A server's files, and the programs and user that work on them. The folder's lock must be held. */
record Cluster(Path folder, Binaries binaries, Account account) {
    private static final String UNFINISHED = "unfinished-";

    Path data() {
        return folder.resolve("data");
    }

    Path logFile() {
        return folder.resolve("postgres.log");
    }

    /** Makes the cluster unless it exists, and returns the superuser's password. */
    String prepare(boolean durable) throws IOException, InterruptedException {
        try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(folder, UNFINISHED + "*")) {
            for (Path leftover : leftovers) {
                Folders.delete(leftover);
            }
        }
        Path passwordFile = folder.resolve("password");
        if (!Files.exists(data())) {
            initialize(passwordFile, durable);
        }
        if (!Files.exists(passwordFile)) {
            throw new EmbeddedPostgresException("The file " + passwordFile
                    + ", which holds the password of the database beside it, is missing; restore it from a backup.");
        }
        account.own(data());
        return Files.readString(passwordFile).strip();
    }

    private void initialize(Path passwordFile, boolean durable) throws IOException, InterruptedException {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        Files.deleteIfExists(passwordFile);
        Folders.setMode(Files.createFile(passwordFile), "rw-------");
        Files.writeString(passwordFile, HexFormat.of().formatHex(random) + "\n");
        Folders.sync(passwordFile);

        Path staging = Files.createTempDirectory(folder, UNFINISHED);
        try {
            Path passwordCopy = Files.copy(passwordFile, staging.resolve("password"));
            Path made = Files.createDirectory(staging.resolve("data"));
            account.own(staging);
            runInitdb(made, passwordCopy, durable);
            Files.move(made, data());
            Folders.sync(folder);
        } finally {
            Folders.delete(staging);
        }
    }

    private void runInitdb(Path into, Path passwordFile, boolean durable) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                binaries.program("initdb").toString(),
                "--pgdata=" + into,
                "--username=" + EmbeddedPostgres.USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-instructions"));
        if (binaries.majorVersion() >= 17) {
            // The built-in locale sorts by code point and follows Unicode's case rules, on every system alike.
            command.addAll(List.of("--locale-provider=builtin", "--builtin-locale=C.UTF-8"));
        }
        if (!durable) {
            command.add("--no-sync");
        }
        ProcessBuilder builder = account.command(command);
        builder.environment().put("TZ", "UTC");
        Process initdb = builder.start();
        initdb.getOutputStream().close();
        String output = new String(initdb.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (initdb.waitFor() != 0) {
            throw new EmbeddedPostgresException(
                    "PostgreSQL could not make its files in " + folder + ": " + Postmaster.quote(output));
        }
    }
}
