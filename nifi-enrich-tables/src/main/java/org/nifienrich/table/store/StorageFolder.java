package org.nifienrich.table.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.jspecify.annotations.Nullable;
import org.nifienrich.component.Descriptors;
import org.nifienrich.table.flat.Bundle;
import org.nifienrich.table.flat.Space;

/**
 * One service's folder in Storage Directory. It has any number of versions, and one manifest that says which of them is
 * the table. Replacing that manifest is the only step that a restart can see. A fault is an UncheckedIOException.
 */
public final class StorageFolder implements AutoCloseable {
    public static final PropertyDescriptor PROPERTY = Descriptors.text(
                    "Storage Directory",
                    "A directory on each node, such as ./tables, in which to keep the table. It may then be far larger than the heap,"
                            + " and answers at once after a restart, even while its source is down. Empty keeps it in the heap.")
            .build();

    private static final String VERSION = "version";

    private final FolderLock lock;
    private final OwnFiles files;
    private final DiskRoom room;

    /** Weakly held, so that one which nobody let go of is swept away in the end. */
    private final Set<StoredVersion> versions = Collections.newSetFromMap(new WeakHashMap<>());

    private @Nullable Stored current;

    /** The version that is the table, with the facts that it was published with. */
    public record Stored(Space space, Bundle facts) {}

    private StorageFolder(FolderLock lock, DiskRoom room) throws IOException {
        this.lock = lock;
        this.room = room;
        files = new OwnFiles(lock.folder());
        try {
            current = Manifest.read(files.folder().resolve(OwnFiles.CURRENT))
                    .map(manifest -> new Bundle(List.of(), manifest.facts()))
                    .map(facts -> new Stored(version(facts.fact(VERSION, String.class)), facts))
                    .orElse(null);
            sweepAfterCrash();
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    public static Optional<Path> directoryOf(PropertyContext context) {
        return Optional.ofNullable(context.getProperty(PROPERTY)
                        .evaluateAttributeExpressions()
                        .getValue())
                .filter(value -> !value.isBlank())
                .map(value -> Path.of(value.strip()).toAbsolutePath().normalize());
    }

    public static StorageFolder open(Path directory, String name) {
        return open(directory, name, DiskRoom.at(directory));
    }

    public static StorageFolder open(Path directory, String name, DiskRoom room) {
        try {
            return new StorageFolder(FolderLock.firstFree(Files.createDirectories(directory), name), room);
        } catch (IOException e) {
            throw new OwnFiles(directory).fault(e);
        }
    }

    /** Deletes all that is stored under this name, unless it is open. */
    public static void remove(Path directory, String name) {
        try {
            FolderLock.removeAll(directory, name);
        } catch (IOException e) {
            throw new OwnFiles(directory).fault(e);
        }
    }

    /** Its bundles have not been checked yet. Whoever uses it must hold it. */
    public synchronized Optional<Stored> current() {
        return Optional.ofNullable(current);
    }

    /** An empty version, which the caller holds. */
    public synchronized Space newVersion() {
        return version(OwnFiles.randomName());
    }

    /** Makes one of this folder's versions the table. The one before it goes once nobody holds it. */
    public synchronized void publish(Space space, Map<String, ?> facts) {
        String id = ((StoredVersion) space).id();
        Map<String, Object> all = new HashMap<>(facts);
        all.put(VERSION, id);
        try {
            files.write(files.folder().resolve(OwnFiles.CURRENT), id, new Manifest(List.of(), all));
        } catch (IOException e) {
            throw files.fault(e);
        }
        space.hold();
        current().ifPresent(last -> last.space().release());
        current = new Stored(space, new Bundle(List.of(), all));
        files.deleteAll(this::isOfNoVersion);
    }

    /** The current version stays on the disk. */
    @Override
    public void close() {
        lock.close();
    }

    private StoredVersion version(String id) {
        StoredVersion version = new StoredVersion(files, room, id);
        versions.add(version);
        return version;
    }

    private boolean isOfNoVersion(Path file) {
        return !file.endsWith(OwnFiles.CURRENT)
                && versions.stream().noneMatch(version -> version.isHeld() && OwnFiles.isOf(version.id(), file));
    }

    private void sweepAfterCrash() throws IOException {
        files.deleteAll(this::isOfNoVersion);
        Set<Path> listed = new HashSet<>();
        for (Path file : files.list()) {
            if (!OwnFiles.isPart(file)) {
                Manifest.read(file)
                        .ifPresent(manifest -> manifest.parts()
                                .forEach(part -> listed.add(files.folder().resolve(part.file()))));
            }
        }
        files.deleteAll(file -> OwnFiles.isPart(file) && !listed.contains(file));
    }
}
