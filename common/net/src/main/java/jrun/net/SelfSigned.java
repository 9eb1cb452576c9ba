package jrun.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.security.auth.x500.X500Principal;

/** The least X.509 certificate that carries a key. The JDK reads certificates, but has no API to write one. */
final class SelfSigned {
    static final String ALGORITHM = "Ed25519";

    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OBJECT_ID = 0x06;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;

    /** 1.3.101.112, from RFC 8410. */
    private static final byte[] ED25519 = der(SEQUENCE, der(OBJECT_ID, new byte[] {0x2b, 0x65, 0x70}));

    private SelfSigned() {}

    /** The same bytes for the same keys, and valid whatever a host's clock says. */
    static Certificate certificate(KeyPair keys) throws GeneralSecurityException {
        byte[] name = new X500Principal("CN=jrun").getEncoded();
        byte[] always = der(
                SEQUENCE,
                der(UTC_TIME, "700101000000Z".getBytes(US_ASCII)),
                der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));
        byte[] serial = der(INTEGER, new byte[] {1});
        byte[] content = der(
                SEQUENCE, serial, ED25519, name, always, name, keys.getPublic().getEncoded());
        Signature signer = Signature.getInstance(ALGORITHM);
        signer.initSign(keys.getPrivate());
        signer.update(content);
        byte[] signed = der(SEQUENCE, content, ED25519, der(BIT_STRING, new byte[] {0}, signer.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
    }

    /** For up to 255 bytes of content. */
    private static byte[] der(int tag, byte[]... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        value.write(tag);
        if (content.size() > Byte.MAX_VALUE) {
            value.write(0x81);
        }
        value.write(content.size());
        value.writeBytes(content.toByteArray());
        return value.toByteArray();
    }
}
