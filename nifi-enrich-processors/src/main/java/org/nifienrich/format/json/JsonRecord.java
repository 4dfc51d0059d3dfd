package org.nifienrich.format.json;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.FieldPath;

/** A top-level object, with what the scan learned of it so that the usual record is never parsed again. */
final class JsonRecord extends JsonSlice {
    private final List<String> names;
    private final List<String> keyFields;
    private final @Nullable Object[] keys;

    JsonRecord(byte[] bytes, List<String> names, List<String> keyFields, @Nullable Object[] keys) {
        super(bytes, 0, bytes.length);
        this.names = names;
        this.keyFields = keyFields;
        this.keys = keys;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public @Nullable Object select(FieldPath path) {
        int key = !path.isRoot() && path.steps().getFirst() instanceof FieldPath.Name first
                ? keyFields.indexOf(first.name())
                : -1;
        return key < 0 ? super.select(path) : path.select(keys[key], 1);
    }

    @Override
    public boolean has(List<String> path) {
        return path.size() == 1 ? names.contains(path.getFirst()) : super.has(path);
    }
}
