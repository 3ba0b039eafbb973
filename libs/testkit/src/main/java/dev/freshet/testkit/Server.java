package dev.freshet.testkit;

/** A running PostgreSQL whose superuser is {@code postgres}. */
interface Server extends AutoCloseable {
    String host();

    int port();

    String password();

    /** Stops the server and deletes its data. */
    @Override
    void close();
}
