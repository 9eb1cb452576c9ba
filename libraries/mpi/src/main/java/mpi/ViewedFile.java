package mpi;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.stream.LongStream;
import mpi.internal.data.Layout;
import mpi.internal.data.Memory;
import mpi.internal.data.Region;

/** An open file as one rank's view shows it. Offsets count the view's elementary type. */
@SuppressWarnings("ByteBufferBackingArray") // The chunks are its own.
record ViewedFile(FileChannel channel, FileView view, Layout pattern, long unitBytes) {
    private static final int CHUNK_BYTES = 1 << 20;

    static ViewedFile of(FileChannel channel, FileView view) {
        return new ViewedFile(
                channel,
                view,
                view.getFileType().layout(),
                view.getEType().layout().size());
    }

    long byteOffset(long offset) {
        long[] start = {0};
        pattern.forEachRun(offset * unitBytes, Math.min(1, pattern.size()), (at, bytes) -> start[0] = at);
        return view.getDisp() + start[0];
    }

    /** The first offset that lies past the end of the file. */
    long end() throws IOException {
        long size = channel.size();
        long low = 0;
        for (long high = pattern.size() == 0 ? 0 : size / unitBytes + 1; low < high; ) {
            long middle = (low + high) >>> 1;
            if (byteOffset(middle) < size) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns how many bytes there were before the end of the file. */
    long read(long offset, Region data, Layout type) throws IOException {
        ByteBuffer chunk = newChunk(data, type);
        long done = 0;
        for (boolean more = true; more && done < data.size(); done += chunk.position()) {
            more = transfer(
                    offset * unitBytes + done, chunk, (int) Math.min(chunk.capacity(), data.size() - done), false);
            convert(chunk.array(), chunk.position(), type);
            data.write(done, Memory.of(chunk.array()), 0, chunk.position());
        }
        return done;
    }

    long write(long offset, Region data, Layout type) throws IOException {
        ByteBuffer chunk = newChunk(data, type);
        for (long done = 0; done < data.size(); done += chunk.capacity()) {
            int bytes = (int) Math.min(chunk.capacity(), data.size() - done);
            data.read(done, Memory.of(chunk.array()), 0, bytes);
            convert(chunk.array(), bytes, type);
            transfer(offset * unitBytes + done, chunk, bytes, true);
        }
        return data.size();
    }

    /** Data that has to be converted is cut only between items. */
    private ByteBuffer newChunk(Region data, Layout type) {
        long unit = swapsBytes() ? Math.max(1, type.size()) : 1;
        return ByteBuffer.allocate(Math.toIntExact(Math.min(data.size(), Math.max(1, CHUNK_BYTES / unit) * unit)));
    }

    /** Returns false at the end of the file. The chunk's position is then what has been read. */
    private boolean transfer(long skip, ByteBuffer chunk, int bytes, boolean writes) throws IOException {
        LongStream.Builder found = LongStream.builder();
        pattern.forEachRun(
                skip, bytes, (at, length) -> found.add(view.getDisp() + at).add(length));
        long[] runs = found.build().toArray();
        chunk.clear();
        for (int i = 0; i < runs.length; i += 2) {
            long shift = runs[i] - chunk.position();
            for (chunk.limit(chunk.position() + (int) runs[i + 1]); chunk.hasRemaining(); ) {
                long at = shift + chunk.position();
                if ((writes ? channel.write(chunk, at) : channel.read(chunk, at)) < 0) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean swapsBytes() {
        return view.getDataRep().equals("external32") && ByteOrder.nativeOrder() != ByteOrder.BIG_ENDIAN;
    }

    /** Java's primitives have the sizes of external32's, so only their order differs. */
    private void convert(byte[] packed, int bytes, Layout type) {
        for (int start = 0, element = 1; swapsBytes() && start < bytes; element++) {
            int end = (int) type.bytesOf(element);
            for (int low = start, high = end - 1; low < high && end <= bytes; low++, high--) {
                byte swapped = packed[low];
                packed[low] = packed[high];
                packed[high] = swapped;
            }
            start = end;
        }
    }
}
