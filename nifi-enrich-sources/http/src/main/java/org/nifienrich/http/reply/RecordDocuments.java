package org.nifienrich.http.reply;

import com.google.common.base.Utf8;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.schema.access.SchemaNotFoundException;
import org.apache.nifi.serialization.MalformedRecordException;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.record.Record;
import org.nifienrich.http.transport.Reply;
import org.nifienrich.records.DroppedTextWatch;
import org.nifienrich.records.RowRecords;
import org.nifienrich.source.HeapClaim;
import org.nifienrich.source.LookupException;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Values;

/** Reads a reply with one of NiFi's record readers. */
public record RecordDocuments(RecordReaderFactory readers, ComponentLog log) implements DocumentParser {
    /** A reader cannot say what it holds, and one record may be the whole reply, so it is taken for a parsed tree. */
    private static final int HEAP_FOR_A_BYTE = 10;

    @Override
    public List<Object> parse(Reply reply, HeapClaim heap) throws InvalidValueException, LookupException {
        byte[] body = reply.body();
        List<Object> documents = new ArrayList<>();
        if (body.length == 0) {
            return documents;
        }
        // A CSV reader would make rows of a login page. Many servers call any text HTML, so the content decides too.
        if (reply.mediaType().equals("text/html") && ResponseFormat.startsWebPage(reply.excerpt())) {
            throw new InvalidValueException(
                    "Response Reader cannot read the reply, which is a web page: " + reply.excerpt());
        }
        long claimed = (long) HEAP_FOR_A_BYTE * body.length;
        heap.take(claimed);
        DroppedTextWatch text = new DroppedTextWatch();
        try (RecordReader reader =
                readers.createRecordReader(Map.of(), new ByteArrayInputStream(body), body.length, text.watching(log))) {
            long weight = 0;
            for (Record record = reader.nextRecord(); record != null; record = reader.nextRecord()) {
                Object document = Objects.requireNonNull(RowRecords.plainValue(record));
                weight += Values.weight(document);
                if (weight > claimed) {
                    heap.take(weight - claimed);
                    claimed = weight;
                }
                documents.add(document);
            }
        } catch (IOException
                | MalformedRecordException
                | SchemaNotFoundException
                | RuntimeException
                | StackOverflowError e) {
            throw new InvalidValueException("Response Reader cannot read the reply (" + reply.mediaType() + "): "
                    + ExceptionUtils.getRootCauseMessage(e) + ". It starts with: " + reply.excerpt());
        }
        if (text.hasDropped()) {
            throw new InvalidValueException("Response Reader would lose a value: " + DroppedTextWatch.REASON);
        }
        // Readers ignore the reply's Content-Type, and put a replacement character for each byte that they cannot read.
        if (!Utf8.isWellFormed(body)
                && documents.stream().anyMatch(document -> Values.text(document).contains("\uFFFD"))) {
            throw new InvalidValueException(
                    "The reply is not text in the Character Set of Response Reader: " + reply.header("Content-Type"));
        }
        return documents;
    }

    /** XML cannot tell a list of one from a single element. */
    @Override
    public boolean isList(Reply reply) {
        return true;
    }
}
