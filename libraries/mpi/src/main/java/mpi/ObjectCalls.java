package mpi;

import java.util.ArrayList;
import java.util.List;
import mpi.internal.collective.Immediate;
import mpi.internal.collective.Parcels;
import mpi.internal.data.Serialization;
import org.jspecify.annotations.Nullable;

/** The collectives of objects. As with a collection's, their types are not checked until they are used. */
@SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
final class ObjectCalls {
    private static final byte[] NOTHING = {};

    private final Comm comm;
    private final Immediate calls;

    ObjectCalls(Comm comm) {
        this.comm = comm;
        this.calls = comm.collectives();
    }

    <T> @Nullable T bcast(@Nullable T object, int root) {
        boolean isRoot = isRoot(root);
        return comm.attempt(() -> {
            byte[] bytes = Parcels.bcast(calls, isRoot ? Serialization.writeOne(object) : NOTHING, root);
            return isRoot || root < 0 ? object : (T) Serialization.readOne(bytes);
        });
    }

    <T> List<T> gather(@Nullable T object, int root) {
        isRoot(root);
        return comm.attempt(
                () -> read(Parcels.gather(calls, root < 0 ? NOTHING : Serialization.writeOne(object), root)));
    }

    <T> List<T> allGather(@Nullable T object) {
        return comm.attempt(() -> read(Parcels.allGather(calls, Serialization.writeOne(object))));
    }

    <T> @Nullable T scatter(@Nullable List<? extends T> objects, int root) {
        int needed = isRoot(root) ? calls.context().size() : 0;
        List<? extends T> sent = needed == 0 || objects == null ? List.of() : objects;
        if (sent.size() != needed) {
            throw comm.error(
                    MPI.ERR_ARG, "the root must give one object for each of " + needed + " ranks, not " + sent.size());
        }
        return comm.attempt(() -> {
            byte[] own = Parcels.scatter(
                    calls, sent.stream().map(Serialization::writeOne).toArray(byte[][]::new), root);
            return root < 0 ? null : (T) Serialization.readOne(own);
        });
    }

    private boolean isRoot(int root) {
        return calls.context().isRoot(comm.arguments.root(root));
    }

    private static <T> List<T> read(byte[][] all) {
        List<@Nullable Object> objects = new ArrayList<>();
        for (byte[] bytes : all) {
            objects.add(Serialization.readOne(bytes));
        }
        return (List<T>) objects;
    }
}
