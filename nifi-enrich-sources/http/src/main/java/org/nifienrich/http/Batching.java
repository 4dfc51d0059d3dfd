package org.nifienrich.http;

import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.nifi.components.PropertyDescriptor;
import org.jspecify.annotations.Nullable;
import org.nifienrich.component.Descriptors;
import org.nifienrich.http.reply.BatchPath;
import org.nifienrich.http.reply.ReplyPath;
import org.nifienrich.template.FieldPath;

/**
 * How the reply to a batch is given back to its keys.
 *
 * @param path Batch Path; null where rows echo their keys
 * @param keyField where a row echoes its key or, beside a path, where an element has its position
 */
public record Batching(@Nullable String path, @Nullable FieldPath keyField) {
    private static final PropertyDescriptor PATH = Descriptors.parsed(
                    "Batch Path",
                    "A JSONPath to the reply's list of one element for each key, in order, or to an object whose names are the"
                            + " keys: $.data, or $ for the whole reply. Response Path then applies inside each element."
                            + " Leave it empty where rows echo their keys.",
                    ReplyPath::check)
            .build();
    private static final PropertyDescriptor KEY_FIELD = Descriptors.parsed(
                    "Batch Key Field",
                    "The field of each returned row that echoes its key, such as id. Beside Batch Path, the field"
                            + " in which each element has its position from 0, such as index.",
                    FieldPath::parse)
            .build();

    @Nullable
    BatchPath elements() {
        return path == null ? null : new BatchPath(path, keyField);
    }

    /** The property that turns batches on, and those that show once it is set. */
    public static List<PropertyDescriptor> propertiesWith(PropertyDescriptor batching) {
        return List.of(batching, Descriptors.shownWith(PATH, batching), Descriptors.shownWith(KEY_FIELD, batching));
    }

    /** Null where the property that turns batches on is not set. */
    public static @Nullable Batching of(Configuration configuration, PropertyDescriptor batching) {
        if (configuration.text(batching) == null) {
            return null;
        }
        String path = StringUtils.stripToNull(configuration.text(PATH));
        String keyField = configuration.text(KEY_FIELD);
        if (path == null && keyField == null) {
            throw new IllegalArgumentException(
                    batching.getName() + " needs Batch Key Field, where rows echo their keys,"
                            + " or Batch Path, where the reply has one element for each key");
        }
        return new Batching(path, keyField == null ? null : FieldPath.parse(keyField));
    }
}
