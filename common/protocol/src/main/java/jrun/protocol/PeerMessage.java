package jrun.protocol;

/** For the daemon of one process. Between jobs it goes through the launcher, which alone knows where each runs. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are never changed or compared.
public sealed interface PeerMessage extends Message {
    ProcessId target();

    /** From rank to rank. The ranks themselves keep these within their windows. */
    record Packet(ProcessId source, ProcessId target, byte[] data) implements PeerMessage {}

    /** Asks for what the target has given its PMIx server. */
    record Fetch(ProcessId source, ProcessId target, int request) implements PeerMessage {}

    /** The answer to {@link Fetch}, with the PMIx server's status. */
    record Fetched(ProcessId target, int request, int status, byte[] data) implements PeerMessage {}
}
