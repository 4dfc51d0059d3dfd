package org.nifienrich.testing;

import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A private OpenLDAP server on loopback, with StartTLS and LDAPS. Its accounts have the password {@link #PASSWORD}, and
 * nobody reads it anonymously.
 */
public final class Slapd implements AutoCloseable {
    public static final String BASE = "dc=example,dc=org";
    public static final String PASSWORD = "directory-secret";
    /** Gets {@link #PAGE_LIMIT} entries from one request, and any number by paging. */
    public static final String READER = "cn=reader," + BASE;
    /** Gets {@link #PAGE_LIMIT} entries in all, even by paging. */
    public static final String LIMITED_READER = "cn=limited," + BASE;

    public static final int PAGE_LIMIT = 1000;

    private static final String ADMINISTRATOR = "cn=admin," + BASE;
    private static final String INSTALL = "apt-get install slapd";

    private final Path program = Programs.require("slapd", INSTALL);
    private final ServerProcess server = new ServerProcess("slapd", null);
    private final int tlsPort = ServerProcess.freePort();
    private final Certificates certificates = new Certificates();

    /** Starts a server that holds {@link #BASE}, the accounts and these entries. */
    public Slapd(String ldif) {
        try {
            write("authority.pem", certificates.authorityPem());
            write("server.pem", certificates.serverCertificatePem());
            write("java.key", certificates.serverKeyPem());
            write("slapd.conf", configuration());
            write("entries.ldif", accounts() + ldif);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Debian's slapd cannot read an elliptic-curve key as Java writes it, without its public half.
        Path openssl = Programs.require("openssl", "apt-get install openssl");
        server.run(List.of(openssl.toString(), "ec", "-in", "java.key", "-out", "server.key"));
        server.run(List.of(program.toString(), "-T", "add", "-q", "-f", "slapd.conf", "-l", "entries.ldif"));
        start();
    }

    public String url() {
        return "ldap://127.0.0.1:" + server.port();
    }

    public String tlsUrl() {
        return "ldaps://127.0.0.1:" + tlsPort;
    }

    /** The same listener at a loopback address that the certificate does not name. */
    public static String underOtherName(String url) {
        return url.replace("127.0.0.1", "127.0.0.2");
    }

    public Certificates certificates() {
        return certificates;
    }

    /** A connection that may change entries. */
    public LDAPConnection administrator() throws LDAPException {
        return new LDAPConnection("127.0.0.1", server.port(), ADMINISTRATOR, PASSWORD);
    }

    public void start() {
        String listeners = String.join(" ", url(), tlsUrl(), underOtherName(url()), underOtherName(tlsUrl()));
        // Any debug level keeps slapd in the foreground.
        server.start(
                List.of(program.toString(), "-d", "none", "-f", "slapd.conf", "-h", listeners),
                () -> administrator().close());
    }

    public void stop() {
        server.stop();
    }

    @Override
    public void close() {
        server.close();
    }

    private String configuration() {
        return """
                include /etc/ldap/schema/core.schema
                include /etc/ldap/schema/cosine.schema
                include /etc/ldap/schema/inetorgperson.schema
                modulepath /usr/lib/ldap
                moduleload back_mdb
                TLSCACertificateFile %1$s/authority.pem
                TLSCertificateFile %1$s/server.pem
                TLSCertificateKeyFile %1$s/server.key
                database mdb
                directory %1$s
                maxsize 268435456
                dbnosync
                suffix "%2$s"
                rootdn "%3$s"
                rootpw %4$s
                limits dn.exact="%5$s" size=%6$d size.pr=%6$d size.prtotal=unlimited
                limits users size=%6$d
                access to * by users read by anonymous auth
                """.formatted(server.home(), BASE, ADMINISTRATOR, PASSWORD, READER, PAGE_LIMIT);
    }

    private static String accounts() {
        String account =
                "dn: %s\nobjectClass: organizationalRole\nobjectClass: simpleSecurityObject\nuserPassword: %s\n\n";
        return "dn: " + BASE + "\nobjectClass: domain\n\n"
                + account.formatted(READER, PASSWORD)
                + account.formatted(LIMITED_READER, PASSWORD);
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(server.home().resolve(name), text);
    }
}
