package jrun.launcher.control;

/** A question to a running launcher. Each has a connection of its own. */
public sealed interface Request {
    /** Answered by {@link Reply.Activities}. */
    record Describe() implements Request {}

    /** Answered by {@link Reply.View}, or by closing if there is no such running job. */
    record Inspect(long job, boolean withStacks) implements Request {}
}
