package org.nifienrich.table.content;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import org.apache.nifi.ssl.SSLContextProvider;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Credentials;
import org.nifienrich.http.Download;
import org.nifienrich.http.reply.ResponseFormat;
import org.nifienrich.http.request.Url;
import org.nifienrich.source.Cancellation;
import org.nifienrich.table.content.Origin.Opened;

/** An HTTP or HTTPS URL. It is downloaded whole before a row is read, so that a part of it is never a table. */
record UrlOrigin(
        String url,
        @Nullable Credentials credentials,
        @Nullable SSLContextProvider tls,
        Duration stall,
        CopyRoom room) implements Origin {
    private static final int START_BYTES = 1024;

    @Override
    public Optional<Opened> open(@Nullable Object known, Cancellation cancellation) throws IOException, ContentFault {
        Optional<Download> changed =
                Download.open(url, credentials, tls, (Download.Version) known, stall, cancellation);
        if (changed.isEmpty()) {
            return Optional.empty();
        }
        try (Download download = changed.get()) {
            TableContent content = TableContent.copyOf(download, room, "the download is larger than");
            try {
                requireTable(content, download.isDelimited());
                return Optional.of(new Opened(content, download.version()));
            } catch (IOException | ContentFault e) {
                content.close();
                throw e;
            }
        }
    }

    /** Without the query, which may hold a token. */
    @Override
    public String toString() {
        return Url.of(url).toString();
    }

    private static void requireTable(TableContent content, boolean delimited) throws IOException, ContentFault {
        String start = new String(content.open().readNBytes(START_BYTES), StandardCharsets.UTF_8);
        if (ResponseFormat.startsWebPage(start)) {
            throw new ContentFault("it is a web page, such as a login form, and not a table. Use the address of the raw"
                    + " file, and check Credentials");
        }
        // An archive that is cut short fails to unpack, so it needs no length.
        if (!delimited && !Archives.isPacked(content)) {
            throw new ContentFault(
                    "the server does not mark where its reply ends, so a download that was cut short would"
                            + " look whole. Have it send Content-Length or chunks, or serve a .gz file");
        }
    }
}
