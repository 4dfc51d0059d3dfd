package org.nifienrich.format.json;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.nifienrich.format.Format;

public final class JsonFormat implements Format {
    private final Set<String> keyFields;

    /** The key fields are the top-level fields that lookups read; they alone are decoded while a record is scanned. */
    public JsonFormat(Set<String> keyFields) {
        this.keyFields = keyFields;
    }

    @Override
    public Input read(InputStream content, long size, Map<String, String> attributes) throws IOException {
        return new JsonInput(new RetainingStream(content, size), List.copyOf(keyFields));
    }

    @Override
    public boolean needsTypes() {
        return false;
    }
}
