package jrun.daemon.message;

/** From one daemon of a job to another. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public sealed interface PeerMessage extends Message {
    int job();

    /** From rank to rank. The ranks themselves keep these within their windows. */
    record Packet(int job, int source, int target, byte[] data) implements PeerMessage {}
}
