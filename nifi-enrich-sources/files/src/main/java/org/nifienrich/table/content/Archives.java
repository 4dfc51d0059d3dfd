package org.nifienrich.table.content;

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
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.channels.CloseShieldChannel;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Unpacks gzip and zip. They are told by their first bytes, since a URL or an object need not have a file's name. */
final class Archives {
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    static final byte[] ZIP = {'P', 'K', 3, 4};

    /** An Excel workbook is a zip that has this entry. */
    private static final String WORKBOOK_ENTRY = "[Content_Types].xml";

    private static final String EXCESS = "it unpacks to more than";
    private static final int NAMES_LENGTH = 200;

    private Archives() {}

    static boolean isPacked(TableContent content) throws IOException {
        return content.startsWith(GZIP) || content.startsWith(ZIP);
    }

    /** The file in an archive, or else the content itself. The caller closes both. */
    static TableContent unpack(TableContent content, CopyRoom room) throws ContentFault {
        try {
            if (content.startsWith(GZIP)) {
                return gunzip(content, room);
            }
            return content.startsWith(ZIP) ? unzip(content, room) : content;
        } catch (IOException e) {
            Throwable cause = ExceptionUtils.getRootCause(e);
            throw new ContentFault("it cannot be unpacked: "
                    + (cause instanceof EOFException ? "it is cut short" : cause.getMessage()));
        }
    }

    private static TableContent gunzip(TableContent content, CopyRoom room) throws IOException, ContentFault {
        try (InputStream file = GzipCompressorInputStream.builder()
                .setInputStream(content.open())
                .setDecompressConcatenated(true)
                .get()) {
            return TableContent.copyOf(file, room, EXCESS);
        }
    }

    private static TableContent unzip(TableContent content, CopyRoom room) throws IOException, ContentFault {
        try (ZipFile zip = ZipFile.builder()
                .setSeekableByteChannel(CloseShieldChannel.wrap(content.channel()))
                .get()) {
            List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
            double bytes =
                    entries.stream().mapToDouble(ZipArchiveEntry::getSize).sum();
            if (bytes > room.bytes()) {
                throw room.tooLarge(EXCESS);
            }
            if (zip.getEntry(WORKBOOK_ENTRY) == null) {
                return extract(zip, onlyFile(entries), room);
            }
            // A workbook's texts are all in the heap while it is read.
            if (bytes > room.heap().room()) {
                throw new ContentFault("%s %s. Raise it and, if need be, NiFi's heap".formatted(EXCESS, room.heap()));
            }
            for (ZipArchiveEntry entry : entries) {
                requireAsDeclared(zip, entry);
            }
            return content;
        }
    }

    /** The workbook's library trusts each part, however far it unpacks. */
    private static void requireAsDeclared(ZipFile zip, ZipArchiveEntry entry) throws IOException {
        try (CheckedInputStream part = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            IOUtils.skip(part, entry.getSize());
            if (part.read() >= 0 || part.getChecksum().getValue() != entry.getCrc()) {
                throw new ZipException("the size or the checksum of " + entry.getName() + " is wrong");
            }
        }
    }

    private static ZipArchiveEntry onlyFile(List<ZipArchiveEntry> entries) throws ContentFault {
        // macOS adds hidden files, such as .DS_Store and __MACOSX/._rates.csv, to what it packs.
        List<ZipArchiveEntry> files = entries.stream()
                .filter(entry -> !entry.isDirectory()
                        && !FilenameUtils.getName(entry.getName()).startsWith("."))
                .toList();
        if (files.size() != 1) {
            String names = files.stream().map(ZipArchiveEntry::getName).collect(Collectors.joining(", "));
            throw new ContentFault("the zip must hold one file, but holds %d: %s"
                    .formatted(files.size(), StringUtils.abbreviate(names, NAMES_LENGTH)));
        }
        return files.getFirst();
    }

    private static TableContent extract(ZipFile zip, ZipArchiveEntry entry, CopyRoom room)
            throws IOException, ContentFault {
        try (CheckedInputStream file = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            TableContent unpacked = TableContent.copyOf(file, room, EXCESS);
            if (file.getChecksum().getValue() != entry.getCrc()) {
                unpacked.close();
                throw new ZipException("its checksum is wrong");
            }
            return unpacked;
        }
    }
}
