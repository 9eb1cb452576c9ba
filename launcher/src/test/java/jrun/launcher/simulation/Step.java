package jrun.launcher.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import jrun.daemon.wireup.WireUp;
import jrun.os.Signal;
import jrun.protocol.Messenger;
import jrun.protocol.ProcessId;
import jrun.protocol.Reply;
import jrun.protocol.Request;
import jrun.protocol.spec.Stream;

/** One thing that a rank does. It ends by letting the rank proceed, or exit, or not at all. */
interface Step {
    void take(Rank rank);

    static Step join() {
        return atOnce(Rank::join);
    }

    static Step leave() {
        return atOnce(Rank::leave);
    }

    static Step ignore(Signal signal) {
        return atOnce(rank -> rank.ignore(signal));
    }

    static Step forkStray() {
        return atOnce(Rank::forkStray);
    }

    static Step work(Duration time) {
        return rank -> rank.proceedAfter(time);
    }

    /** Looks again from time to time. */
    static Step until(BooleanSupplier condition) {
        return rank -> {
            if (condition.getAsBoolean()) {
                rank.proceed();
            } else {
                rank.retryAfter(Duration.ofMillis(100), until(condition));
            }
        };
    }

    static Step hang() {
        return rank -> {};
    }

    static Step exit(int status) {
        return rank -> rank.exit(status);
    }

    static Step abort(int status) {
        return rank -> rank.wireUp().abort(rank.number(), status, "on purpose");
    }

    /** Lines of random letters, each as long as this at most. */
    static Step print(Stream stream, int lines, int longest) {
        return rank -> {
            Random random = rank.world().scheduler().random();
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            for (int i = 0; i < lines; i++) {
                byte[] line = new byte[1 + random.nextInt(longest)];
                Arrays.fill(line, (byte) ('a' + random.nextInt(26)));
                line[line.length - 1] = '\n';
                text.writeBytes(line);
            }
            rank.write(stream, text.toByteArray());
        };
    }

    /** Part of a line. */
    static Step unfinished(int length) {
        return rank -> rank.write(Stream.STDOUT, "?".repeat(length).getBytes(UTF_8));
    }

    /** Reads to the end, and checks every byte. */
    static Step readInput() {
        return rank -> rank.stdin().readAll(rank.oracle().inputCheck(rank.number()), rank::proceed);
    }

    static Step put(String key) {
        return atOnce(rank -> rank.wireUp().put(rank.number(), key, valueOf(rank.id(), key)));
    }

    /** Expects what {@code owner} put before the last fence. */
    static Step get(int owner, String key) {
        return rank -> get(rank.peer(owner), key).take(rank);
    }

    static Step get(ProcessId owner, String key) {
        return atOnce(rank -> assertThat(rank.wireUp().get(rank.number(), owner, key))
                .as("%s of %s", key, owner)
                .hasValueSatisfying(value -> assertThat(value).isEqualTo(valueOf(owner, key))));
    }

    static Step fence() {
        return rank -> {
            Oracle oracle = rank.oracle();
            oracle.onFenceEntered(rank.number());
            rank.wireUp().enterFence(rank.number(), new WireUp.Waiter() {
                @Override
                public void onReleased(WireUp.Release release) {
                    oracle.onFenceReleased(rank.number());
                    rank.proceed();
                }

                @Override
                public void onFailed(String reason) {
                    oracle.onFenceFailed(rank.number(), reason);
                    rank.exit(Rank.ABANDONED);
                }
            });
        };
    }

    static Step send(int target, int count) {
        return rank -> send(rank.peer(target), count).take(rank);
    }

    static Step send(ProcessId target, int count) {
        return atOnce(rank -> {
            for (int i = 0; i < count; i++) {
                rank.wireUp()
                        .send(
                                rank.number(),
                                target,
                                rank.world().job(target.job()).oracle().nextPacket(rank.id(), target.rank()));
            }
        });
    }

    static Step receive(int source, int count) {
        return rank -> rank.receive(rank.peer(source), count);
    }

    /** Goes on when the launcher has replied. */
    static Step ask(Request request, Consumer<Reply> then) {
        return rank -> rank.wireUp().requests().ask(rank.number(), request, reply -> {
            then.accept(reply);
            rank.proceed();
        });
    }

    /** The new job is added to the world's when the step is taken. */
    static Step spawn(int size, IntFunction<List<Step>> program, Map<String, String> info, Consumer<Reply> then) {
        return rank -> {
            World world = rank.world();
            List<String> command = List.of("/bin/true", "" + world.jobs().size());
            new SimulatedJob(world, world.stations().get(Messenger.LAUNCHER).loop(), size, program, new Timeline());
            Request.App app = new Request.App(command, size, "/", Map.of(), info);
            ask(new Request.Spawn(List.of(app), Optional.empty(), Map.of()), then)
                    .take(rank);
        };
    }

    static Step atOnce(Consumer<Rank> action) {
        return rank -> {
            action.accept(rank);
            rank.proceed();
        };
    }

    private static byte[] valueOf(ProcessId owner, String key) {
        return (key + " of " + owner).getBytes(UTF_8);
    }
}
