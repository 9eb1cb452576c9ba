package jrun.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import jrun.net.Attempt.Outcome;
import jrun.net.Handshake.Challenge;
import jrun.net.Handshake.Established;
import jrun.net.Handshake.Rejected;
import jrun.net.Handshake.Step;
import jrun.net.Handshake.Verified;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HandshakeTest {
    private static final Secret SECRET = Secret.generate();

    private final Handshake.Dialer dialer = new Handshake.Dialer(SECRET, 7, 0);
    private final Handshake.Listener listener = new Handshake.Listener(SECRET, 0);

    private static ByteBuffer reply(Step step) {
        return step instanceof Challenge challenge ? challenge.reply() : ((Rejected) step).reply();
    }

    private static Step readInPieces(Handshake side, ByteBuffer message, int piece) {
        Step step = null;
        for (int at = 0; step == null; at += piece) {
            step = side.read(message.slice(at, Math.min(piece, message.limit() - at)));
        }
        return step;
    }

    private static void assertRejected(Step step, Outcome outcome, String detail) {
        assertThat(((Rejected) step).outcome()).isEqualTo(outcome);
        assertThat(((Rejected) step).detail()).isEqualTo(detail);
    }

    @Property
    void bothSidesLearnTheOthersNameHoweverTheBytesAreCut(
            @ForAll int from, @ForAll int to, @ForAll @IntRange(min = 1, max = 70) int piece) {
        Handshake.Dialer caller = new Handshake.Dialer(SECRET, from, to);
        Handshake.Listener callee = new Handshake.Listener(SECRET, to);
        ByteBuffer challenge = reply(readInPieces(callee, caller.hello(), piece));
        ByteBuffer proof = ((Verified) readInPieces(caller, challenge, piece)).proof();
        Established accepted = (Established) readInPieces(callee, proof, piece);
        ByteBuffer rest =
                ByteBuffer.allocate(5).put(accepted.reply()).putInt(42).flip();
        assertThat(accepted.peer()).isEqualTo(from);
        assertThat(((Established) caller.read(rest)).peer()).isEqualTo(to);
        assertThat(rest.getInt()).isEqualTo(42);
    }

    @Property
    void aChangedHelloNeverVerifies(@ForAll @IntRange(max = 32 * 8 - 1) int bit) {
        Handshake.Dialer caller = new Handshake.Dialer(SECRET, 7, 0);
        ByteBuffer hello = caller.hello();
        hello.put(bit / 8, (byte) (hello.get(bit / 8) ^ (1 << bit % 8)));
        Step answer = caller.read(reply(new Handshake.Listener(SECRET, 0).read(hello)));
        assertThat(answer instanceof Verified).isFalse();
    }

    @Property
    void aChangedChallengeIsRejected(@ForAll @IntRange(max = 60 * 8 - 1) int bit) {
        Handshake.Dialer caller = new Handshake.Dialer(SECRET, 7, 0);
        ByteBuffer challenge = reply(new Handshake.Listener(SECRET, 0).read(caller.hello()));
        challenge.put(bit / 8, (byte) (challenge.get(bit / 8) ^ (1 << bit % 8)));
        assertThat(caller.read(challenge)).isInstanceOf(Rejected.class);
    }

    /** RFC 4231's cases 1 and 2. HMAC pads a short key with zeros, so these keys are the same as its own. */
    @ParameterizedTest
    @CsvSource({
        "0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b, Hi There,"
                + " b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7",
        "4a656665, what do ya want for nothing?, 5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
    })
    void signingIsHmacSha256(String key, String message, String mac) {
        Secret secret = Secret.fromHex(key + "0".repeat(64 - key.length()));
        assertThat(HexFormat.of().formatHex(secret.sign(message.getBytes(US_ASCII))))
                .isEqualTo(mac);
    }

    @Test
    void aDerivedSecretIsTheMacOfItsPurpose() {
        Secret secret = Secret.fromHex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");
        assertThat(secret.derive("mpi 7").toHex())
                .isEqualTo("728c3290fff7638ff1bf29de16214754f20af6be4c9614f4b2a5d4795ae2b06b");
    }

    @Test
    void aSecretIsFreshAndNeverShown() {
        assertThat(Secret.fromHex(SECRET.toHex())).isEqualTo(SECRET).isNotEqualTo(Secret.generate());
        assertThat(SECRET).hasToString("Secret[hidden]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Secret.fromHex(SECRET.toHex().substring(1) + "g"))
                .withMessage("a secret is 64 hexadecimal digits");
    }

    @Test
    void aReplayFailsOnEitherSide() {
        ByteBuffer challenge = reply(listener.read(dialer.hello()));
        ByteBuffer proof = ((Verified) dialer.read(challenge.duplicate())).proof();
        Handshake.Listener later = new Handshake.Listener(SECRET, 0);
        later.read(dialer.hello());
        assertRejected(later.read(proof), Outcome.WRONG_PEER, "its proof is false");
        assertRejected(new Handshake.Dialer(SECRET, 7, 0).read(challenge), Outcome.WRONG_PEER, "another job");
    }

    @Test
    void theListenersOwnMacIsNoProof() {
        ByteBuffer mac = reply(listener.read(dialer.hello())).position(28);
        assertRejected(listener.read(mac), Outcome.WRONG_PEER, "its proof is false");
    }

    @Test
    void anotherJobIsToldFromAnotherName() {
        Step stranger = new Handshake.Listener(Secret.generate(), 0).read(dialer.hello());
        assertRejected(dialer.read(reply(stranger)), Outcome.WRONG_PEER, "another job");
        Handshake.Dialer lost = new Handshake.Dialer(SECRET, 7, 3);
        Step sibling = listener.read(lost.hello());
        assertRejected(sibling, Outcome.WRONG_PEER, "it wanted peer 3");
        assertRejected(lost.read(reply(sibling)), Outcome.WRONG_PEER, "another name: peer 0 of this job, not 3");
    }

    @Test
    void aStrangerIsKnownByItsFirstByte() {
        assertRejected(dialer.read(ByteBuffer.wrap(new byte[] {'S'})), Outcome.WRONG_PEER, "not jrun");
    }

    @Test
    void aMismatchNamesBothVersionsAndTellsTheDialer() {
        Step step = listener.read(dialer.hello().putInt(4, 99).limit(8));
        String words = "the peer speaks protocol version 99 and this jrun version " + Handshake.VERSION;
        assertRejected(step, Outcome.VERSION_MISMATCH, words);
        assertThat(reply(step)).isEqualTo(dialer.hello().limit(8));
        assertRejected(dialer.read(reply(step).putInt(4, 99)), Outcome.VERSION_MISMATCH, words);
    }
}
