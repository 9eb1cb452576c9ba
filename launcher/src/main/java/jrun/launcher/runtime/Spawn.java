package jrun.launcher.runtime;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import jrun.launcher.cluster.DaemonStatus;
import jrun.launcher.plan.JobPlan;
import jrun.launcher.plan.Occupancy;
import jrun.launcher.plan.Placement;
import jrun.launcher.plan.SpawnPlan;
import jrun.launcher.runtime.job.CauseText;
import jrun.launcher.runtime.job.JobRun;
import jrun.launcher.text.Folding;
import jrun.protocol.Request;
import jrun.protocol.spec.JobSpec;
import jrun.rml.EventLoop.Timer;

/**
 * One spawn, until it has a place. It never queues: it waits only for hosts to start, and briefly for the slots of
 * other jobs of its family, which are often just ending.
 *
 * <pre>
 * PLACING -on hosts of the reserve-&gt; AWAITING_HOSTS -they are up, or have failed-&gt; PLACING
 * PLACING -too few slots-&gt; AWAITING_SLOTS -a job of the family has ended-&gt; PLACING
 * any state -it is launched, refused or cancelled-&gt; OVER
 * </pre>
 */
final class Spawn implements Ledger.Holder {
    private static final Duration SLOT_WAIT = Duration.ofSeconds(5);
    private static final Duration FILE_DEADLINE = Duration.ofSeconds(60);

    private final Request.Spawn request;
    private final JobPlan plan;
    private final FamilyRuntime runtime;
    private final Owner owner;
    private State state = State.PLACING;
    private Timer deadline = Timer.NONE;

    /** The ledger's, when the latest placement began. */
    private long version;

    private boolean hasWaitedForSlots;
    private Timer slotWait = Timer.NONE;

    private enum State {
        PLACING,
        AWAITING_HOSTS,
        AWAITING_SLOTS,
        OVER
    }

    /** The family, as one of its spawns needs it. */
    interface Owner {
        /** The running jobs other than the one that asks and its ancestors. */
        List<JobRun> others();

        Placement placementOf(JobSpec spec);

        /** The ledger has its hosts, and room. */
        void launch(Placement placement);

        void refuse(String why);

        void say(String text);
    }

    Spawn(Request.Spawn request, JobPlan plan, FamilyRuntime runtime, Owner owner) {
        this.request = request;
        this.plan = plan;
        this.runtime = runtime;
        this.owner = owner;
    }

    void place() {
        Occupancy occupancy = runtime.ledger().occupancy();
        version = runtime.ledger().version();
        inBackground(() -> plan.place(request, occupancy), result -> {
            if (result instanceof SpawnPlan.Placed placed) {
                onPlaced(owner.placementOf(placed.spec()), placed.crowds());
            } else if (version != runtime.ledger().version()) {
                place();
            } else {
                onTooFewSlots(((SpawnPlan.TooFewSlots) result).why(), occupancy);
            }
        });
    }

    void onSlotsFreed() {
        if (state == State.AWAITING_SLOTS) {
            place();
        }
    }

    void cancel() {
        state = State.OVER;
        deadline.cancel();
        slotWait.cancel();
    }

    private void onPlaced(Placement placement, boolean crowds) {
        Ledger ledger = runtime.ledger();
        List<DaemonStatus> unstarted = ledger.inReserve(placement.hostsWithRanks());
        if (!unstarted.isEmpty()) {
            state = State.AWAITING_HOSTS;
            Duration notice = plan.settings().stallNotice();
            Timer stall = runtime.loop().schedule(notice, () -> {
                if (state == State.AWAITING_HOSTS) {
                    owner.say("a spawn has waited " + Folding.duration(notice) + " for a daemon to start on "
                            + Folding.hosts(unstarted.stream()
                                    .map(daemon -> daemon.host().name())
                                    .toList()));
                }
            });
            // Placed again then, since their hardware was only a guess.
            runtime.startFromReserve(unstarted, () -> {
                stall.cancel();
                if (state == State.AWAITING_HOSTS) {
                    place();
                }
            });
        } else if (!ledger.hasHosts(placement.hostsWithRanks())
                || !(crowds || ledger.hasRoomFor(placement.spec(), false))) {
            if (version == ledger.version()) {
                refuse("its info keys put more ranks on a host than that has free slots");
            } else {
                place();
            }
        } else if (placement.format().awaitsFiles()) {
            inBackground(placement.format()::makeFiles, made -> onPlaced(placement, crowds));
        } else {
            cancel();
            owner.launch(placement);
        }
    }

    private void onTooFewSlots(String why, Occupancy occupancy) {
        List<JobRun> others = owner.others();
        long held = others.stream().mapToLong(job -> job.launch().spec().size()).sum();
        long free = occupancy.free().stream().mapToLong(Integer::longValue).sum();
        // A job that is ending does so within deadlines of its own.
        boolean worthWaiting = hasWaitedForSlots ? others.stream().anyMatch(JobRun::isEnding) : held > 0;
        if (!worthWaiting || held + free < request.size()) {
            refuse(why);
            return;
        }
        state = State.AWAITING_SLOTS;
        if (slotWait.equals(Timer.NONE)) {
            slotWait = runtime.loop().schedule(SLOT_WAIT, () -> {
                hasWaitedForSlots = true;
                onSlotsFreed();
            });
        }
    }

    private <T> void inBackground(Background.Step<T> step, Consumer<T> then) {
        state = State.PLACING;
        deadline = runtime.loop()
                .schedule(
                        FILE_DEADLINE,
                        () -> refuse("jrun has waited " + Folding.duration(FILE_DEADLINE)
                                + " for one of the new job's files; a file system may be hanging"));
        runtime.background()
                .run(
                        step,
                        result -> {
                            deadline.cancel();
                            if (state == State.PLACING) {
                                then.accept(result);
                            }
                        },
                        cause -> refuse(CauseText.of(List.of(cause)).get(0)));
    }

    private void refuse(String why) {
        if (state != State.OVER) {
            cancel();
            owner.refuse(why);
        }
    }
}
