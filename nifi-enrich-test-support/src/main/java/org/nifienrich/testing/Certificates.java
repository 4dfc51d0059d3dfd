package org.nifienrich.testing;

import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.ssl.SSLContextProvider;

/** A throw-away certificate authority, with a certificate for a loopback server and one for a client. */
public final class Certificates {
    private final HeldCertificate authority = new HeldCertificate.Builder()
            .commonName("test authority")
            .certificateAuthority(0)
            .build();
    private final HeldCertificate server = new HeldCertificate.Builder()
            .commonName("localhost")
            .addSubjectAlternativeName("localhost")
            .addSubjectAlternativeName("127.0.0.1")
            .signedBy(authority)
            .build();
    private final HeldCertificate client = new HeldCertificate.Builder()
            .commonName("client")
            .signedBy(authority)
            .build();

    public String authorityPem() {
        return authority.certificatePem();
    }

    public String serverCertificatePem() {
        return server.certificatePem();
    }

    public String serverKeyPem() {
        return server.privateKeyPkcs8Pem();
    }

    /** Presents the server's certificate and trusts the client's. */
    public SSLContext serverContext() {
        return trusting().heldCertificate(server).build().sslContext();
    }

    /** An SSL Context Service that trusts the authority. */
    public SSLContextProvider trustService() {
        return new Service(trusting().build());
    }

    /** An SSL Context Service that also presents the client's certificate. */
    public SSLContextProvider clientService() {
        return new Service(trusting().heldCertificate(client).build());
    }

    private HandshakeCertificates.Builder trusting() {
        return new HandshakeCertificates.Builder().addTrustedCertificate(authority.certificate());
    }

    private static final class Service extends AbstractControllerService implements SSLContextProvider {
        private final HandshakeCertificates certificates;

        Service(HandshakeCertificates certificates) {
            this.certificates = certificates;
        }

        @Override
        public SSLContext createContext() {
            return certificates.sslContext();
        }

        @Override
        public Optional<X509ExtendedKeyManager> createKeyManager() {
            return Optional.of((X509ExtendedKeyManager) certificates.keyManager());
        }

        @Override
        public X509TrustManager createTrustManager() {
            return certificates.trustManager();
        }
    }
}
