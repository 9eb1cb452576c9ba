package mpi;

import mpi.internal.data.Region;
import mpi.internal.engine.Context;
import mpi.internal.engine.Operation;

/** A send or a receive whose arguments have been checked, ready to be started once or many times. */
record Transfer(Comm comm, Context context, Mode mode, Region data, int peer, int tag) {
    enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED,
        RECEIVE
    }

    Request request() {
        return new Request(comm, startDetached());
    }

    Operation startDetached() {
        return comm.engine().detach(start(), data);
    }

    Operation start() {
        return switch (mode) {
            case STANDARD, SYNCHRONOUS -> comm.engine().send(context, peer, tag, data, mode == Mode.SYNCHRONOUS);
            case RECEIVE -> comm.engine().receive(context, peer, tag, data);
            case BUFFERED -> {
                comm.perform(() -> comm.session().bufferedSends.send(context, peer, tag, data));
                yield Operation.DONE;
            }
        };
    }
}
