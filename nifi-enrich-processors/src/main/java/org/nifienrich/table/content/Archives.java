package org.nifienrich.table.content;

import com.google.common.primitives.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.nifienrich.table.SizeLimit;

/** Unpacks gzip and zip. They are told by their first bytes, since a URL or an object need not have a file's name. */
final class Archives {
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    private static final byte[] ZIP = {'P', 'K', 3, 4};
    /** An Excel workbook is a zip that has this entry. */
    private static final String WORKBOOK_ENTRY = "[Content_Types].xml";

    private static final String EXCESS = "it unpacks to more than";
    private static final int NAMES_LENGTH = 200;

    private Archives() {}

    static boolean isPacked(Content content) throws IOException {
        return startsWith(content, GZIP) || startsWith(content, ZIP);
    }

    /** The file in an archive, or else the content itself. The caller closes both. */
    static Content unpack(Content content, SizeLimit limit) throws IOException, ContentFault {
        if (startsWith(content, GZIP)) {
            try (InputStream file = GzipCompressorInputStream.builder()
                    .setInputStream(content.open())
                    .setDecompressConcatenated(true)
                    .get()) {
                return Content.copyOf(file, limit, EXCESS);
            } catch (IOException e) {
                throw failure(e);
            }
        }
        try {
            return startsWith(content, ZIP) ? unzip(content, limit) : content;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @SuppressWarnings("resource") // The ZipFile holds only the content's channel, which the caller closes.
    private static Content unzip(Content content, SizeLimit limit) throws IOException, ContentFault {
        ZipFile zip =
                ZipFile.builder().setSeekableByteChannel(content.channel()).get();
        if (zip.getEntry(WORKBOOK_ENTRY) != null) {
            return content;
        }
        // macOS adds hidden files, such as .DS_Store and __MACOSX/._rates.csv, to what it packs.
        List<ZipArchiveEntry> files = Collections.list(zip.getEntries()).stream()
                .filter(entry -> !entry.isDirectory()
                        && !FilenameUtils.getName(entry.getName()).startsWith("."))
                .toList();
        if (files.size() != 1) {
            String names = files.stream().map(ZipArchiveEntry::getName).collect(Collectors.joining(", "));
            throw new ContentFault("the zip must hold one file, but holds %d: %s"
                    .formatted(files.size(), StringUtils.abbreviate(names, NAMES_LENGTH)));
        }
        ZipArchiveEntry entry = files.getFirst();
        if (entry.getSize() > limit.room()) {
            throw ContentFault.tooLarge(EXCESS, limit);
        }
        try (CheckedInputStream file = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            Content unpacked = Content.copyOf(file, limit, EXCESS);
            if (file.getChecksum().getValue() != entry.getCrc()) {
                unpacked.close();
                throw new ZipException("its checksum is wrong");
            }
            return unpacked;
        }
    }

    private static boolean startsWith(Content content, byte[] signature) throws IOException {
        return Bytes.indexOf(content.open().readNBytes(signature.length), signature) == 0;
    }

    private static ContentFault failure(IOException e) {
        Throwable cause = ExceptionUtils.getRootCause(e);
        return new ContentFault(
                "it cannot be unpacked: " + (cause instanceof EOFException ? "it is cut short" : cause.getMessage()));
    }
}
