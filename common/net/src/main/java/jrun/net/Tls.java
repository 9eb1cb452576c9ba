package jrun.net;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/**
 * The JDK's TLS 1.3 between peers that share a {@link Secret}. The JDK has no pre-shared keys, so every peer derives
 * the same key pair from the secret, presents it, and trusts no other. That key only signs: the keys that encrypt are
 * new for each connection.
 */
public final class Tls {
    private static final String PROTOCOL = "TLSv1.3";
    private static final char[] NO_PASSWORD = {};

    /** The cipher that is chosen if both sides have it. */
    public enum Cipher {
        /** The fastest by far once C2 has compiled it, since only C2 uses the processor's instructions for it. */
        AES_128_GCM,
        /** Four times as fast as AES in a JVM that stops at C1, as jrun's own do. */
        CHACHA20_POLY1305
    }

    private final SSLContext context;
    private final String[] suites;

    /**
     * It takes a while, since it loads the JDK's TLS.
     *
     * @throws IOException with a message fit for the user, if this Java cannot do it
     */
    public Tls(Secret secret, Cipher preferred) throws IOException {
        try {
            KeyPair keys = keysFrom(secret.derive("tls"));
            Certificate certificate = SelfSigned.certificate(keys);
            // PKCS12 would spend a tenth of a second on guarding a store that never leaves memory.
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry("jrun", keys.getPrivate(), NO_PASSWORD, new Certificate[] {certificate});
            KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
            own.init(store, NO_PASSWORD);
            TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
            trusted.init(store);
            context = SSLContext.getInstance(PROTOCOL);
            context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        } catch (GeneralSecurityException e) {
            throw new IOException("--encrypt needs TLS 1.3 and Ed25519, and this Java says: " + e.getMessage(), e);
        }
        suites = context.getDefaultSSLParameters().getCipherSuites();
        Arrays.sort(suites, Comparator.comparing(suite -> !suite.startsWith("TLS_" + preferred)));
    }

    /** For the side that connected, once the {@link Handshake} has given both names. */
    public SSLEngine forDialer(int dialer, int listener) {
        return engine(true, dialer, listener);
    }

    public SSLEngine forListener(int dialer, int listener) {
        return engine(false, dialer, listener);
    }

    private SSLEngine engine(boolean client, int dialer, int listener) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(client);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setProtocols(new String[] {PROTOCOL});
        parameters.setCipherSuites(suites);
        parameters.setNeedClientAuth(true);
        // All peers have one key, so TLS must agree on the names too, or two connections could be spliced crosswise.
        parameters.setApplicationProtocols(new String[] {"jrun/" + dialer + "/" + listener});
        engine.setSSLParameters(parameters);
        return engine;
    }

    /** An Ed25519 key is 32 random bytes, but only the generator works out its public half. */
    private static KeyPair keysFrom(Secret seed) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(SelfSigned.ALGORITHM);
        generator.initialize(NamedParameterSpec.ED25519, new SecureRandom() {
            private static final long serialVersionUID = 1;

            @Override
            public void nextBytes(byte[] bytes) {
                System.arraycopy(HexFormat.of().parseHex(seed.toHex()), 0, bytes, 0, bytes.length);
            }
        });
        return generator.generateKeyPair();
    }
}
