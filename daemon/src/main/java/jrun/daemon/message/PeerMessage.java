package jrun.daemon.message;

/** From one daemon of a job to another. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public sealed interface PeerMessage extends Message {
    int job();

    /** From rank to rank. The ranks themselves keep these within their windows. */
    record Packet(int job, int source, int target, byte[] data) implements PeerMessage {}

    /** Asks the host of {@code owner} for what that rank has given its PMIx server, on behalf of {@code asker}. */
    record Fetch(int job, int request, int asker, int owner) implements PeerMessage {}

    /** The answer to {@link Fetch}, with the PMIx server's status. */
    record Fetched(int job, int request, int status, byte[] data) implements PeerMessage {}
}
