package org.nifienrich.table.content;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.table.Searchable;
import org.nifienrich.table.TableBuilder;
import org.nifienrich.table.TableLoader;
import org.nifienrich.table.content.Origin.Opened;
import org.nifienrich.value.ContentException;

/** Loads a table from bytes: opens their origin, unpacks and parses them, and remembers which version they were. */
final class ContentLoader implements TableLoader {
    private static final int ATTEMPTS = 10;

    /** Asked at each load, since an expression such as ${now()} may name another place. */
    private final Supplier<Origin> origins;

    private final ContentParser parser;
    private final CopyRoom room;
    private @Nullable Origin loadedOrigin;
    private @Nullable Object loadedVersion;

    ContentLoader(Supplier<Origin> origins, ContentParser parser, CopyRoom room) {
        this.origins = origins;
        this.parser = parser;
        this.room = room;
    }

    @Override
    public void load(TableBuilder table, Cancellation cancellation) throws LookupException {
        loadedVersion = null;
        loadIfChanged(table, cancellation);
    }

    @Override
    public boolean loadIfChanged(TableBuilder table, Cancellation cancellation) throws LookupException {
        Origin origin = origins.get();
        try {
            return loadFrom(origin, table, cancellation);
        } catch (ContentFault e) {
            throw LookupException.rejected(origin + ": " + e.getMessage());
        } catch (IOException e) {
            String reason = switch (e) {
                case NoSuchFileException missing -> "there is no such file";
                // The message of such an exception may be only the path.
                case FileSystemException other -> e.toString();
                default -> e.getMessage();
            };
            throw new LookupException(Kind.UNAVAILABLE, origin + " cannot be read: " + reason);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LookupException(Kind.UNAVAILABLE, "Loading " + origin + " was stopped");
        }
    }

    @Override
    public Optional<Searchable> searchableOf(List<? extends Row> rows) throws LookupException {
        return parser.searchableOf(rows);
    }

    private boolean loadFrom(Origin origin, TableBuilder table, Cancellation cancellation)
            throws IOException, ContentFault, LookupException, InterruptedException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<Opened> changed = origin.open(origin.equals(loadedOrigin) ? loadedVersion : null, cancellation);
            if (changed.isEmpty()) {
                return false;
            }
            Opened opened = changed.get();
            ContentFault fault = null;
            try (TableContent packed = opened.content();
                    TableContent content = Archives.unpack(packed, room)) {
                // A writer that has failed leaves such a file, so it never stands for a table of no rows.
                if (content.size() == 0) {
                    throw new ContentFault("it is empty");
                }
                parser.parse(content, table, cancellation);
            } catch (ContentFault e) {
                fault = e;
            } catch (ContentException e) {
                fault = new ContentFault(Objects.requireNonNull(e.getMessage()));
            }
            if (!origin.wasOverwritten(opened)) {
                if (fault != null) {
                    throw fault;
                }
                loadedOrigin = origin;
                loadedVersion = opened.version();
                return true;
            }
            table.clear();
        }
        throw new ContentFault("it changed each of the ten times that it was read. Replace it less often");
    }
}
