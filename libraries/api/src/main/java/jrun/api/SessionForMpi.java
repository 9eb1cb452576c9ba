package jrun.api;

import java.util.BitSet;
import java.util.List;
import jrun.api.internal.MpiState;
import jrun.api.wire.ToDaemon;
import jrun.api.wire.Wire;

/** What package {@code mpi} needs of a session beyond the public API. */
final class SessionForMpi implements MpiState {
    private final JobSession session;

    SessionForMpi(JobSession session) {
        this.session = session;
    }

    @Override
    public void announce(boolean hasFinalized) {
        session.announce(hasFinalized);
    }

    @Override
    public boolean hasFinalized(int rank) {
        return session.hasFinalized(rank);
    }

    @Override
    public BitSet failedRanks() {
        return session.failedRanks();
    }

    @Override
    public Watch spawn(List<Program> programs, String port) {
        return new Watched(session.spawnJob(programs, port), true);
    }

    @Override
    public Watch watch(String id) {
        try {
            return new Watched(session.connect(id), true);
        } catch (JobException hasEnded) {
            Roster none = new Roster(Wire.OWN_JOB, 0);
            none.onEnded(0);
            return new Watched(new JobSession.Introduction(none, id), false);
        }
    }

    @Override
    public void publishForJob(String name, byte[] value) {
        session.ask(request -> new ToDaemon.Publish(request, name, value, true), "a name to be published");
    }

    @Override
    public void reportWait(String what, int[] awaited, int[] traffic) {
        session.tell(new ToDaemon.Waiting(what, awaited, traffic));
    }

    private final class Watched implements Watch {
        private final Roster roster;
        private final String id;
        private volatile boolean connected;

        Watched(JobSession.Introduction job, boolean connected) {
            this.roster = job.roster();
            this.id = job.id();
            this.connected = connected;
        }

        @Override
        public boolean hasLeft(int rank) {
            synchronized (session) {
                return (hasEnded() || roster.departed().get(rank))
                        && !roster.dead().get(rank);
            }
        }

        @Override
        public BitSet failedRanks() {
            synchronized (session) {
                return (BitSet) roster.dead().clone();
            }
        }

        @Override
        public boolean hasEnded() {
            synchronized (session) {
                return roster.status().isPresent();
            }
        }

        @Override
        public void setConnected(boolean now) {
            if (now == connected || hasEnded()) {
                return;
            }
            connected = now;
            if (now) {
                watch(id);
            } else {
                session.ask(request -> new ToDaemon.Disconnect(request, roster.job()), "a disconnection");
            }
        }
    }
}
