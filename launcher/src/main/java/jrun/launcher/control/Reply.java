package jrun.launcher.control;

import java.util.List;
import jrun.daemon.spec.Stream;
import jrun.launcher.console.Event;
import jrun.launcher.console.Recording;
import jrun.launcher.job.JobView;
import jrun.launcher.report.Outcome;

/** From a running launcher. To a client of a pool, most are calls on its terminal. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed over, never shared or compared.
public sealed interface Reply {
    record Activities(List<Activity> activities) implements Reply {}

    record View(JobView view) implements Reply {}

    /** The command starts no ranks, so the client should carry it out by itself. */
    record NotAJob() implements Reply {}

    record Accepted(Recording recording) implements Reply {}

    record Say(String text) implements Reply {}

    record Listing(String text) implements Reply {}

    record Output(Stream stream, byte[] data) implements Reply {}

    record ReadInput() implements Reply {}

    record Happened(Event event) implements Reply {}

    record Hurry() implements Reply {}

    /** The last reply. */
    record Done(Outcome outcome) implements Reply {}
}
