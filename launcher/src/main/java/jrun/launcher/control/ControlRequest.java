package jrun.launcher.control;

/** A question to a running launcher. Each has a connection of its own. */
public sealed interface ControlRequest {
    /** Answered by {@link ControlReply.Activities}. */
    record Describe() implements ControlRequest {}

    /** Answered by {@link ControlReply.View}, or by closing if there is no such running job. */
    record Inspect(long job, boolean withStacks) implements ControlRequest {}
}
