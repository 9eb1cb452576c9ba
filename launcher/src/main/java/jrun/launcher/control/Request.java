package jrun.launcher.control;

import jrun.daemon.os.Signal;
import jrun.launcher.options.Invocation;

/** To a running launcher. A connection begins with one of the first three, and the rest follow a {@link Submit}. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public sealed interface Request {
    /** Answered by {@link Reply.Activities}. */
    record Describe() implements Request {}

    /** Answered by {@link Reply.View}, or by closing if there is no such running job. */
    record Inspect(long job, boolean withStacks) implements Request {}

    /** Run this command in the pool, on behalf of this process. */
    record Submit(String release, long pid, Invocation invocation) implements Request {}

    /** The oldest {@link Reply.Output} that was outstanding is out of the client's hands. */
    record Written() implements Request {}

    record Input(byte[] data) implements Request {}

    record Interrupt(Signal signal) implements Request {}

    record Forward(Signal signal) implements Request {}

    /** The client cannot go on. */
    record Fail(int status, String text) implements Request {}
}
