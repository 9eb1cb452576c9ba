package mpi;

import mpi.Arguments.Access;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;
import org.jspecify.annotations.Nullable;

/** A collective call's buffer with its counts and datatypes, as the user gave them. They are checked only if used. */
@SuppressWarnings("ArrayRecordComponent") // Never changed or compared.
sealed interface BufferArgument {
    /** Checks the arguments, and cuts the buffer into so many blocks. */
    Region[] blocks(Arguments checks, Access access, int blockCount);

    /** One block, or consecutive blocks of one size. */
    record Equal(@Nullable Object buffer, int count, Datatype type) implements BufferArgument {
        Region block(Arguments checks, Access access) {
            return checks.region(buffer, access, count, type);
        }

        @Override
        public Region[] blocks(Arguments checks, Access access, int blockCount) {
            Region whole = checks.region(buffer, access, blockCount * checks.count(count), type);
            long bytes = count * type.layout().size();
            Region[] blocks = new Region[blockCount];
            for (int i = 0; i < blockCount; i++) {
                blocks[i] = whole.slice(i * bytes, bytes);
            }
            return blocks;
        }
    }

    /** The blocks of a call whose name ends in v. The displacements count extents of the datatype. */
    record Varying(@Nullable Object buffer, int[] counts, int[] displacements, Datatype type)
            implements BufferArgument {
        @Override
        public Region[] blocks(Arguments checks, Access access, int blockCount) {
            checks.array(counts, blockCount, "counts");
            checks.array(displacements, blockCount, "displacements");
            Memory memory = checks.memory(buffer, access);
            long extent = checks.layout(type).extent();
            Region[] blocks = new Region[blockCount];
            for (int i = 0; i < blockCount; i++) {
                blocks[i] = checks.region(memory, displacements[i] * extent, counts[i], type);
            }
            return blocks;
        }
    }

    /** The blocks of allToAllw, each with its own datatype. The displacements count bytes. */
    record Mixed(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types)
            implements BufferArgument {
        @Override
        public Region[] blocks(Arguments checks, Access access, int blockCount) {
            checks.array(counts, blockCount, "counts");
            checks.array(displacements, blockCount, "displacements");
            checks.types(types, blockCount);
            Memory memory = checks.memory(buffer, access);
            Region[] blocks = new Region[blockCount];
            for (int i = 0; i < blockCount; i++) {
                blocks[i] =
                        counts[i] == 0 ? Region.EMPTY : checks.region(memory, displacements[i], counts[i], types[i]);
            }
            return blocks;
        }
    }
}
