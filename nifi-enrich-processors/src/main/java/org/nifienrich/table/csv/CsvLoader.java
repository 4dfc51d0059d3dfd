package org.nifienrich.table.csv;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.TableBuilder;
import org.nifienrich.table.TableLoader;

/** Loads CSV Source, and never a file that is still being written. */
final class CsvLoader implements TableLoader {
    private final CsvSource source;
    private final CsvOptions options;
    private Optional<FileStamp> loaded = Optional.empty();

    CsvLoader(CsvSource source, CsvOptions options) {
        this.source = source;
        this.options = options;
    }

    @Override
    public void load(TableBuilder table, Cancellation cancellation) throws LookupException {
        try {
            if (source instanceof CsvSource.InFile file) {
                loadSettled(file.path(), table, cancellation);
            } else {
                read(table, cancellation);
            }
        } catch (CsvFault e) {
            throw new LookupException(LookupException.Kind.REJECTED, source + ": " + e.getMessage());
        } catch (IOException e) {
            String reason = e instanceof NoSuchFileException ? "there is no such file" : e.toString();
            throw new LookupException(LookupException.Kind.UNAVAILABLE, source + " cannot be read: " + reason);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LookupException(LookupException.Kind.UNAVAILABLE, "Loading " + source + " was stopped");
        }
    }

    @Override
    public boolean isUnchanged() {
        try {
            return !(source instanceof CsvSource.InFile file) || loaded.equals(Optional.of(FileStamp.of(file.path())));
        } catch (IOException e) {
            // The load will report it.
            return false;
        }
    }

    private void loadSettled(Path path, TableBuilder table, Cancellation cancellation)
            throws IOException, CsvFault, LookupException, InterruptedException {
        Instant deadline = Instant.now().plus(FileStamp.LONGEST_WAIT);
        while (true) {
            FileStamp stamp = FileStamp.whenSettled(path, deadline);
            CsvFault fault = null;
            try {
                read(table, cancellation);
            } catch (CsvFault e) {
                fault = e;
            }
            if (stamp.equals(FileStamp.of(path))) {
                if (fault != null) {
                    throw fault;
                }
                loaded = Optional.of(stamp);
                return;
            }
            table.clear();
        }
    }

    private void read(TableBuilder table, Cancellation cancellation)
            throws IOException, CsvFault, LookupException, InterruptedException {
        Layout layout = Layout.of(source, options);
        CsvColumns columns = new CsvColumns(layout, options, table);
        try (Lines lines = new Lines(source, layout.delimiter())) {
            for (Line line = lines.next(); line != null; line = lines.next()) {
                if (cancellation.isCancelled()) {
                    throw new InterruptedException();
                }
                if (line.number() > layout.lastSkipped()) {
                    columns.add(line);
                }
            }
        }
        columns.finish();
    }
}
