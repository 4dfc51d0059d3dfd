package org.nifienrich.table.csv;

import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;

/** The text of CSV Source, which can be read any number of times. */
sealed interface CsvSource {
    /** Stands for bytes that are not in the character set, so that the line that holds them can be named. */
    char UNDECODABLE = '\uFFFF';

    Reader open() throws IOException;

    static CsvSource of(String value, Charset charset) {
        return isPasted(value) ? new Pasted(value) : new InFile(Path.of(value.strip()), charset);
    }

    /** Throws IllegalArgumentException for a path that names no readable file. */
    static void check(String value) {
        if (!isPasted(value) && !namesFile(value)) {
            throw new IllegalArgumentException(
                    "There is no readable file at %s. Pasted CSV needs a line break after its first row"
                            .formatted(Path.of(value.strip()).toAbsolutePath()));
        }
    }

    /** A path that was pasted with its line break is still a path. */
    private static boolean isPasted(String value) {
        return StringUtils.containsAny(value.strip(), "\r\n")
                || (StringUtils.containsAny(value, "\r\n") && !namesFile(value));
    }

    private static boolean namesFile(String value) {
        File file = new File(value.strip());
        return file.isFile() && file.canRead();
    }

    record Pasted(String text) implements CsvSource {
        @Override
        public Reader open() {
            return new StringReader(StringUtils.removeStart(text, ByteOrderMark.UTF_BOM));
        }

        @Override
        public String toString() {
            return "CSV Source";
        }
    }

    record InFile(Path path, Charset charset) implements CsvSource {
        @Override
        public Reader open() throws IOException {
            BOMInputStream bytes = BOMInputStream.builder()
                    .setPath(path)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
            return new InputStreamReader(
                    bytes,
                    (bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : charset)
                            .newDecoder()
                            .onMalformedInput(CodingErrorAction.REPLACE)
                            .onUnmappableCharacter(CodingErrorAction.REPLACE)
                            .replaceWith(String.valueOf(UNDECODABLE)));
        }

        @Override
        public String toString() {
            return path.toString();
        }
    }
}
