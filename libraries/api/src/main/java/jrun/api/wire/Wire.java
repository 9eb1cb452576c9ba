package jrun.api.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jrun.api.internal.MpiState;

/**
 * The encoding of {@link ToDaemon} and {@link ToRank}, and the limits that both sides keep.
 *
 * <p>A frame is a 32-bit big-endian length and a body. The body is one byte for the kind of message, and then the
 * components of its record in order: an {@code int} is 32 bits, and text (UTF-8) and arrays follow their length.
 */
public final class Wire {
    /** The variable that holds the path of the daemon's Unix socket. */
    public static final String SOCKET_VARIABLE = "JRUN_SOCKET";

    public static final int VERSION = 2;

    /** What a rank calls its own job. Messages about that have kinds of their own, which leave the number out. */
    public static final int OWN_JOB = 0;

    public static final int MAX_KEY_BYTES = 1 << 10;
    public static final int MAX_VALUE_BYTES = 4 << 20;

    /** The longest body: the largest put, with room for its framing. */
    static final int MAX_FRAME_BYTES = MAX_VALUE_BYTES + MAX_KEY_BYTES + 64;

    private static final byte JOIN = 1;
    private static final byte PUT = 2;
    private static final byte FENCE = 3;
    private static final byte GET = 4;
    private static final byte HOST_OF = 5;
    private static final byte SEND = 6;
    private static final byte ABORT = 7;
    private static final byte MPI_INIT = 8;
    private static final byte MPI_FINALIZE = 9;
    private static final byte SEND_TO_OTHER = 10;
    private static final byte SPAWN = 11;
    private static final byte CONNECT = 12;
    private static final byte DISCONNECT = 13;
    private static final byte OWN_ID = 14;
    private static final byte PUBLISH = 15;
    private static final byte UNPUBLISH = 16;
    private static final byte LOOKUP = 17;
    private static final byte WAITING = 18;

    private static final byte WELCOME = 65;
    private static final byte REFUSED = 66;
    private static final byte ANSWER = 67;
    private static final byte EMPTY_ANSWER = 68;
    private static final byte FAILED = 69;
    private static final byte DELIVER = 70;
    private static final byte LEFT = 71;
    private static final byte FINALIZED = 72;
    private static final byte DELIVER_FROM_OTHER = 73;
    private static final byte LEFT_OTHER = 74;
    private static final byte OTHER = 75;
    private static final byte ENDED = 76;
    private static final byte DIED = 77;

    private Wire() {}

    /** Returns how many bytes of packets one rank may have unacknowledged, which bounds what the daemons hold. */
    public static int window(int jobSize) {
        return Math.max(16 << 10, Math.min(4 << 20, (32 << 20) / jobSize));
    }

    /** Returns the whole frame of a message, ready to be written. */
    public static ByteBuffer encode(ToDaemon message) {
        if (message instanceof ToDaemon.Send send) {
            return send.job() == OWN_JOB
                    ? frame(SEND, ints(send.target()), send.packet())
                    : frame(SEND_TO_OTHER, ints(send.job(), send.target()), send.packet());
        } else if (message instanceof ToDaemon.Join join) {
            return frame(JOIN, ints(join.version(), join.rank()));
        } else if (message instanceof ToDaemon.Put put) {
            return frame(PUT, ints(), put.key().getBytes(UTF_8), put.value());
        } else if (message instanceof ToDaemon.Fence fence) {
            return frame(FENCE, ints(fence.request()));
        } else if (message instanceof ToDaemon.Get get) {
            return frame(GET, ints(get.request(), get.rank()), get.key().getBytes(UTF_8));
        } else if (message instanceof ToDaemon.HostOf hostOf) {
            return frame(HOST_OF, ints(hostOf.request(), hostOf.rank()));
        } else if (message instanceof ToDaemon.Mpi mpi) {
            return frame(mpi.finalized() ? MPI_FINALIZE : MPI_INIT, ints(mpi.request()));
        } else if (message instanceof ToDaemon.Abort abort) {
            return frame(ABORT, ints(abort.status()), abort.reason().getBytes(UTF_8));
        } else if (message instanceof ToDaemon.Waiting wait) {
            int[] numbers = IntStream.concat(
                            IntStream.of(counted(wait.awaited())), IntStream.of(counted(wait.traffic())))
                    .toArray();
            return frame(WAITING, numbers, wait.what().getBytes(UTF_8));
        } else if (message instanceof ToDaemon.AboutOthers request) {
            return encodeAboutOthers(request);
        }
        throw new AssertionError(message);
    }

    private static ByteBuffer encodeAboutOthers(ToDaemon.AboutOthers message) {
        if (message instanceof ToDaemon.Spawn spawn) {
            IntStream.Builder numbers = IntStream.builder()
                    .add(spawn.request())
                    .add(spawn.programs().size());
            List<String> texts = new ArrayList<>();
            for (MpiState.Program program : spawn.programs()) {
                numbers.add(program.ranks())
                        .add(program.command().size())
                        .add(program.info().size());
                texts.addAll(program.command());
                program.info().forEach((key, value) -> texts.addAll(List.of(key, value)));
            }
            texts.add(spawn.port());
            return frame(
                    SPAWN,
                    numbers.build().toArray(),
                    texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new));
        } else if (message instanceof ToDaemon.Connect connect) {
            return frame(CONNECT, ints(connect.request()), connect.id().getBytes(UTF_8));
        } else if (message instanceof ToDaemon.Disconnect disconnect) {
            return frame(DISCONNECT, ints(disconnect.request(), disconnect.job()));
        } else if (message instanceof ToDaemon.OwnId ownId) {
            return frame(OWN_ID, ints(ownId.request()));
        } else if (message instanceof ToDaemon.Publish publish) {
            return frame(
                    PUBLISH,
                    ints(publish.request(), publish.forJob() ? 1 : 0),
                    publish.name().getBytes(UTF_8),
                    publish.value());
        } else if (message instanceof ToDaemon.Unpublish unpublish) {
            return frame(UNPUBLISH, ints(unpublish.request()), unpublish.name().getBytes(UTF_8));
        } else if (message instanceof ToDaemon.Lookup lookup) {
            return frame(
                    LOOKUP,
                    ints(lookup.request(), lookup.millis()),
                    lookup.name().getBytes(UTF_8));
        }
        throw new AssertionError(message);
    }

    /** Returns the whole frame of a message, ready to be written. */
    public static ByteBuffer encode(ToRank message) {
        if (message instanceof ToRank.Deliver deliver) {
            return deliver.job() == OWN_JOB
                    ? frame(DELIVER, ints(deliver.source()), deliver.packet())
                    : frame(DELIVER_FROM_OTHER, ints(deliver.job(), deliver.source()), deliver.packet());
        } else if (message instanceof ToRank.Welcome welcome) {
            return frame(WELCOME, ints(welcome.size(), welcome.localRank(), welcome.localSize()));
        } else if (message instanceof ToRank.Answer answer) {
            byte[] value = answer.value();
            int[] request = ints(answer.request());
            return value == null ? frame(EMPTY_ANSWER, request) : frame(ANSWER, request, value);
        } else if (message instanceof ToRank.Left left) {
            return left.job() == OWN_JOB
                    ? frame(LEFT, counted(left.ranks()))
                    : frame(LEFT_OTHER, prefixed(left.job(), counted(left.ranks())));
        } else if (message instanceof ToRank.Other other) {
            return frame(
                    OTHER,
                    ints(other.request(), other.job(), other.size()),
                    other.id().getBytes(UTF_8));
        } else if (message instanceof ToRank.Died died) {
            return frame(DIED, prefixed(died.job(), counted(died.ranks())));
        } else if (message instanceof ToRank.Ended ended) {
            return frame(ENDED, ints(ended.job(), ended.status()));
        } else if (message instanceof ToRank.Finalized finalized) {
            return frame(FINALIZED, counted(finalized.ranks()));
        } else if (message instanceof ToRank.Failed failed) {
            return frame(FAILED, ints(failed.request()), failed.reason().getBytes(UTF_8));
        } else if (message instanceof ToRank.Refused refused) {
            return frame(REFUSED, ints(), refused.reason().getBytes(UTF_8));
        }
        throw new AssertionError(message);
    }

    /** Reads a whole body. The message shares nothing with it. */
    public static ToDaemon decodeToDaemon(ByteBuffer body) throws ProtocolException {
        try {
            byte kind = body.get();
            ToDaemon message = switch (kind) {
                case JOIN -> new ToDaemon.Join(body.getInt(), body.getInt());
                case PUT -> new ToDaemon.Put(text(body, MAX_KEY_BYTES), bytes(body, MAX_VALUE_BYTES));
                case FENCE -> new ToDaemon.Fence(body.getInt());
                case GET -> new ToDaemon.Get(body.getInt(), body.getInt(), text(body, MAX_KEY_BYTES));
                case HOST_OF -> new ToDaemon.HostOf(body.getInt(), body.getInt());
                case SEND -> new ToDaemon.Send(OWN_JOB, body.getInt(), bytes(body, MAX_VALUE_BYTES));
                case SEND_TO_OTHER -> new ToDaemon.Send(body.getInt(), body.getInt(), bytes(body, MAX_VALUE_BYTES));
                case SPAWN -> spawn(body);
                case CONNECT -> new ToDaemon.Connect(body.getInt(), text(body, MAX_KEY_BYTES));
                case DISCONNECT -> new ToDaemon.Disconnect(body.getInt(), body.getInt());
                case OWN_ID -> new ToDaemon.OwnId(body.getInt());
                case PUBLISH -> publish(body);
                case WAITING -> waiting(body);
                case UNPUBLISH -> new ToDaemon.Unpublish(body.getInt(), text(body, MAX_KEY_BYTES));
                case LOOKUP -> new ToDaemon.Lookup(body.getInt(), body.getInt(), text(body, MAX_KEY_BYTES));
                case MPI_INIT, MPI_FINALIZE -> new ToDaemon.Mpi(body.getInt(), kind == MPI_FINALIZE);
                case ABORT -> new ToDaemon.Abort(body.getInt(), text(body, MAX_VALUE_BYTES));
                default -> throw new ProtocolException("a message of unknown kind " + kind);
            };
            requireEnd(body);
            return message;
        } catch (BufferUnderflowException e) {
            throw new ProtocolException("a message that is cut short");
        }
    }

    /** Reads a whole body. The message shares nothing with it. */
    public static ToRank decodeToRank(ByteBuffer body) throws ProtocolException {
        try {
            byte kind = body.get();
            ToRank message = switch (kind) {
                case WELCOME -> new ToRank.Welcome(body.getInt(), body.getInt(), body.getInt());
                case REFUSED -> new ToRank.Refused(text(body, MAX_VALUE_BYTES));
                case ANSWER -> new ToRank.Answer(body.getInt(), bytes(body, MAX_VALUE_BYTES));
                case EMPTY_ANSWER -> new ToRank.Answer(body.getInt(), null);
                case FAILED -> new ToRank.Failed(body.getInt(), text(body, MAX_VALUE_BYTES));
                case DELIVER -> new ToRank.Deliver(OWN_JOB, body.getInt(), bytes(body, MAX_VALUE_BYTES));
                case DELIVER_FROM_OTHER ->
                    new ToRank.Deliver(body.getInt(), body.getInt(), bytes(body, MAX_VALUE_BYTES));
                case FINALIZED -> new ToRank.Finalized(ranks(body));
                case LEFT -> new ToRank.Left(OWN_JOB, ranks(body));
                case LEFT_OTHER -> new ToRank.Left(body.getInt(), ranks(body));
                case OTHER -> new ToRank.Other(body.getInt(), body.getInt(), body.getInt(), text(body, MAX_KEY_BYTES));
                case DIED -> new ToRank.Died(body.getInt(), ranks(body));
                case ENDED -> new ToRank.Ended(body.getInt(), body.getInt());
                default -> throw new ProtocolException("a message of unknown kind " + kind);
            };
            requireEnd(body);
            return message;
        } catch (BufferUnderflowException e) {
            throw new ProtocolException("a message that is cut short");
        }
    }

    private static int[] ints(int... values) {
        return values;
    }

    private static int[] counted(int[] values) {
        return prefixed(values.length, values);
    }

    private static int[] prefixed(int first, int[] rest) {
        int[] all = new int[1 + rest.length];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    private static ToDaemon.Spawn spawn(ByteBuffer body) throws ProtocolException {
        int request = body.getInt();
        int[][] shapes = new int[length(body.getInt(), body.remaining() / (3 * Integer.BYTES))][];
        Arrays.setAll(shapes, program -> ints(body.getInt(), body.getInt(), body.getInt()));
        List<MpiState.Program> programs = new ArrayList<>();
        for (int[] shape : shapes) {
            List<String> command = new ArrayList<>();
            for (int word = 0; word < shape[1]; word++) {
                command.add(text(body, MAX_VALUE_BYTES));
            }
            Map<String, String> info = new LinkedHashMap<>();
            for (int key = 0; key < shape[2]; key++) {
                info.put(text(body, MAX_VALUE_BYTES), text(body, MAX_VALUE_BYTES));
            }
            programs.add(new MpiState.Program(shape[0], command, info));
        }
        return new ToDaemon.Spawn(request, programs, text(body, MAX_KEY_BYTES));
    }

    private static ToDaemon.Publish publish(ByteBuffer body) throws ProtocolException {
        int request = body.getInt();
        boolean forJob = body.getInt() != 0;
        return new ToDaemon.Publish(request, text(body, MAX_KEY_BYTES), bytes(body, MAX_VALUE_BYTES), forJob);
    }

    private static ToDaemon.Waiting waiting(ByteBuffer body) throws ProtocolException {
        int[] awaited = ranks(body);
        int[] traffic = ranks(body);
        return new ToDaemon.Waiting(text(body, MAX_VALUE_BYTES), awaited, traffic);
    }

    private static ByteBuffer frame(byte kind, int[] numbers, byte[]... arrays) {
        int length = 1 + numbers.length * Integer.BYTES;
        for (byte[] array : arrays) {
            length += Integer.BYTES + array.length;
        }
        ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + length);
        frame.putInt(length).put(kind);
        for (int number : numbers) {
            frame.putInt(number);
        }
        for (byte[] array : arrays) {
            frame.putInt(array.length).put(array);
        }
        return frame.flip();
    }

    private static String text(ByteBuffer body, int limit) throws ProtocolException {
        return new String(bytes(body, limit), UTF_8);
    }

    private static byte[] bytes(ByteBuffer body, int limit) throws ProtocolException {
        byte[] bytes = new byte[length(body.getInt(), Math.min(limit, body.remaining()))];
        body.get(bytes);
        return bytes;
    }

    private static int[] ranks(ByteBuffer body) throws ProtocolException {
        int[] ranks = new int[length(body.getInt(), body.remaining() / Integer.BYTES)];
        for (int i = 0; i < ranks.length; i++) {
            ranks[i] = body.getInt();
        }
        return ranks;
    }

    private static int length(int length, int limit) throws ProtocolException {
        if (length < 0 || length > limit) {
            throw new ProtocolException("a field of length " + length + " where at most " + limit + " fits");
        }
        return length;
    }

    private static void requireEnd(ByteBuffer body) throws ProtocolException {
        if (body.hasRemaining()) {
            throw new ProtocolException(body.remaining() + " bytes after the end of a message");
        }
    }
}
