package org.nifienrich.openapi;

import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Keeps a processor's document, or its mistake, until the property or a file changes: NiFi validates every few seconds. */
public final class Documents {
    private String setting = "";
    private References references = new References();
    private @Nullable Document document;
    private @Nullable IllegalArgumentException mistake;

    static boolean isUrl(String setting) {
        return Strings.CI.startsWithAny(setting.strip(), "http://", "https://");
    }

    /** For a file or pasted text. */
    synchronized Document local(String newSetting) {
        if (!newSetting.equals(setting) || !references.areCurrent()) {
            setting = newSetting;
            references = new References();
            document = null;
            try {
                document = new Document(references, rootOf(newSetting));
            } catch (IllegalArgumentException e) {
                mistake = e;
            }
        }
        if (document == null) {
            throw Objects.requireNonNull(mistake);
        }
        return document;
    }

    private Node rootOf(String text) {
        String pasted = Strings.CS.removeStart(text, "\uFEFF");
        String stripped = pasted.strip();
        if (stripped.startsWith("{") || stripped.contains("\n")) {
            return references.hold(DocumentText.parse(pasted, "OpenAPI Document"));
        }
        return references.load(stripped.startsWith("file:") ? Path.of(URI.create(stripped)) : Path.of(stripped));
    }
}
