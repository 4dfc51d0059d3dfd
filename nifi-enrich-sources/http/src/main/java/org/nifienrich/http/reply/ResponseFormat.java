package org.nifienrich.http.reply;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.nifienrich.component.Described;
import org.nifienrich.http.request.Header;
import org.nifienrich.http.transport.Caller;
import org.nifienrich.http.transport.Reply;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;

/** What the body of a reply becomes. */
public enum ResponseFormat implements Described {
    JSON("JSON", "application/json, */*;q=0.1", "The rows of a reply in JSON or JSON Lines."),
    RECORD_READER("Record Reader", "*/*", "The records that Response Reader reads from the reply, such as XML or CSV."),
    TEXT("Text", "*/*", "The body as a string, in the reply's character set."),
    HTML("HTML", "text/html, application/xhtml+xml", "A web page's source. HTTPS only."),
    HTML_TEXT("HTML Text", "text/html, application/xhtml+xml", "A web page's visible text. HTTPS only.");

    private static final int HEAP_FOR_A_TAG = 250;
    private static final Set<String> PAGES = Set.of("text/html", "application/xhtml+xml");
    private static final String INVISIBLE =
            "template, noscript, iframe, datalist, svg title, svg desc, dialog:not([open]),"
                    + " [hidden], [style~=(?i)(^|;)\\s*(display\\s*:\\s*none|visibility\\s*:\\s*hidden)]";

    private final Label label;
    private final String accepted;

    ResponseFormat(String shown, String accepted, String description) {
        label = new Label(shown, description);
        this.accepted = accepted;
    }

    /** Whether text that starts so is a web page, such as a login form, whatever its server calls it. */
    public static boolean startsWebPage(String start) {
        return Strings.CI.startsWithAny(start.strip(), "<!doctype html", "<html");
    }

    public boolean hasRows() {
        return this == JSON || this == RECORD_READER;
    }

    public boolean isWebPage() {
        return this == HTML || this == HTML_TEXT;
    }

    public Caller.Terms terms(Duration limit) {
        return new Caller.Terms(List.of(new Header("Accept", accepted)), isWebPage(), limit);
    }

    /** For a format that has no rows. */
    public String textOf(Reply reply, HeapClaim heap) throws InvalidValueException, LookupException {
        // A character takes up to two bytes, and they are copied once.
        heap.take(4L * reply.body().length);
        if (!PAGES.contains(reply.mediaType())) {
            if (isWebPage()) {
                throw new InvalidValueException(
                        "The reply's content type is '" + reply.mediaType() + "', which is not a web page");
            }
            return exactText(reply);
        }
        heap.take(HEAP_FOR_A_TAG
                * IntStream.range(0, reply.body().length)
                        .filter(index -> reply.body()[index] == '<')
                        .count());
        Document page = pageOf(reply);
        if (this != HTML_TEXT) {
            return decode(reply, page.charset());
        }
        page.body().children().select(INVISIBLE).remove();
        return page.body().text();
    }

    /** Refuses bytes that are not of the reply's character set, which would reach the record as replacement characters. */
    static String exactText(Reply reply) throws InvalidValueException {
        Charset charset = reply.charset().orElse(StandardCharsets.UTF_8);
        String text = decode(reply, charset);
        try {
            if (text.indexOf('\uFFFD') >= 0) {
                charset.newDecoder().decode(ByteBuffer.wrap(reply.body()));
            }
        } catch (CharacterCodingException e) {
            throw new InvalidValueException("The reply is not text in " + charset + ": " + reply.excerpt());
        }
        return text;
    }

    private static String decode(Reply reply, Charset charset) {
        return Strings.CS.removeStart(new String(reply.body(), charset), "\uFEFF");
    }

    /** Without a character set in the header, jsoup finds the page's own. */
    private static Document pageOf(Reply reply) throws InvalidValueException {
        // The HTML standard reads this label as Windows-1252, and pages rely on it for quotes and the euro sign.
        String charset = reply.charset()
                .map(declared -> declared.equals(StandardCharsets.ISO_8859_1) ? "windows-1252" : declared.name())
                .orElse(null);
        try {
            return Jsoup.parse(new ByteArrayInputStream(reply.body()), charset, "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Label label() {
        return label;
    }
}
