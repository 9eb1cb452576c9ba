package mpi;

import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Engine;
import mpi.internal.engine.Operation;
import mpi.internal.engine.Receive;

/** A send or a receive, ready to be started once or many times. The peer and the tag are the engine's. */
record Transfer(Context context, Mode mode, Items items, int peer, int tag) {
    /** The engine sends this much without waiting for a receive, on any link. */
    private static final int EAGER_BYTES = 16 << 10;

    /** MPJ Express sends this much so, and programs whose sends cross lean on it. */
    private static final int MPJ_EAGER_BYTES = 128 << 10;

    enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED,
        RECEIVE
    }

    /** One start of it. */
    record Started(Transfer transfer, Operation operation, Region data) {
        Status await() {
            MPI.engine().await(operation);
            MPI.check(operation.failure());
            Status status = new Status(operation);
            if (operation instanceof Receive receive && !receive.isCancelled()) {
                if (transfer.items.type().holdsObjects() && receive.source() != Context.PROC_NULL) {
                    transfer.items.store(receive.data().toBytes());
                }
                status.counting(transfer.items.type());
            }
            return status;
        }
    }

    Started start() {
        Engine engine = MPI.engine();
        Region data = peer == Context.PROC_NULL ? Region.EMPTY : mode == Mode.RECEIVE ? items.region() : items.toSend();
        Operation operation = switch (mode) {
            case STANDARD -> sendsCopy(data) ? Operation.DONE : engine.send(context, peer, tag, data, false);
            case SYNCHRONOUS -> engine.send(context, peer, tag, data, true);
            case RECEIVE ->
                items.type().holdsObjects()
                        ? engine.receiveWhole(context, peer, tag)
                        : engine.receive(context, peer, tag, data);
            case BUFFERED -> {
                MPI.perform(() -> MPI.session().bufferedSends.send(context, peer, tag, data));
                yield Operation.DONE;
            }
        };
        return new Started(this, operation, data);
    }

    Started startDetached() {
        Started started = start();
        MPI.engine().detach(started.operation, started.data);
        return started;
    }

    private boolean sendsCopy(Region data) {
        return data.size() > EAGER_BYTES
                && data.size() <= MPJ_EAGER_BYTES
                && MPI.attempt(() -> MPI.session().bufferedSends.sendIfRoom(context, peer, tag, data));
    }
}
