package org.nifienrich.table.maxmind;

import com.maxmind.db.Reader;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.nifienrich.api.FieldType.Scalar;
import org.nifienrich.api.Row;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.Searchable;
import org.nifienrich.table.TableBuilder;
import org.nifienrich.table.content.ContentFault;
import org.nifienrich.table.content.ContentParser;
import org.nifienrich.table.content.PrivateCopy;
import org.nifienrich.table.content.TableContent;

/** Keeps an .mmdb file as rows of bytes, so that it is stored and refreshed as any table is. */
final class FilePieces implements ContentParser {
    private static final int PIECE_BYTES = 1 << 18;
    private static final int TAR_HEADER_BYTES = 512;

    @Override
    public void parse(TableContent content, TableBuilder table, Cancellation cancellation)
            throws IOException, ContentFault, LookupException, InterruptedException {
        table.column("bytes", Scalar.BYTES);
        InputStream file = database(content);
        for (byte[] piece = file.readNBytes(PIECE_BYTES); piece.length > 0; piece = file.readNBytes(PIECE_BYTES)) {
            if (cancellation.isCancelled()) {
                throw new InterruptedException();
            }
            table.add((Object) piece);
            // The reader has a copy of its own.
            table.limit().reserve(piece.length);
        }
    }

    /** The reader's copy is in the heap: the library cannot unmap a file, so old versions would pile up on the disk. */
    @Override
    public Optional<Searchable> searchableOf(List<? extends Row> rows) throws LookupException {
        try (PrivateCopy copy = new PrivateCopy(file -> {
            for (Row piece : rows) {
                file.write((byte[]) Objects.requireNonNull(piece.value(0)));
            }
        })) {
            return Optional.of(
                    new AddressDatabase(new Reader(copy.path().toFile(), Reader.FileMode.MEMORY, new PartCache())));
        } catch (IOException | RuntimeException e) {
            throw LookupException.rejected("Table Source is not an .mmdb file, or is cut short: "
                    + ExceptionUtils.getRootCause(e).getMessage());
        }
    }

    /** MaxMind's downloads are tar files, with a licence beside the database. */
    private static InputStream database(TableContent content) throws IOException, ContentFault {
        byte[] start = content.open().readNBytes(TAR_HEADER_BYTES);
        if (!TarArchiveInputStream.matches(start, start.length)) {
            return content.open();
        }
        TarArchiveInputStream tar = new TarArchiveInputStream(content.open());
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            if (entry.getName().endsWith(".mmdb")
                    && !FilenameUtils.getName(entry.getName()).startsWith(".")) {
                return tar;
            }
        }
        throw new ContentFault("the archive holds no .mmdb file");
    }
}
