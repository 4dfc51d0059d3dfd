package org.nifienrich.table.cells;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.UnsignedInteger;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.condition.Network;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.Json;

/** One way of writing the values of a type. */
interface Notation {
    /** Parsed JSON can take 32 times the heap of its text, which Max Table Size does not see. */
    long MAX_JSON_CHARACTERS = HeapBudget.NODE.largestComputation() / 32;

    /** Null when the text is not a value in this notation. */
    @Nullable
    Object read(String text);

    /** For a notation that has a rival: the format that asks for it in Column Types, for cells like this one. */
    default String formatFor(String text) {
        throw new UnsupportedOperationException("This notation is the only one of its column");
    }

    /** IP addresses, which stay text. Lists of address ranges often give an IPv4 address as one whole number. */
    static @Nullable Object readAddress(String text) {
        try {
            if (StringUtils.isNumeric(text)) {
                return InetAddresses.fromInteger(UnsignedInteger.valueOf(text).intValue())
                        .getHostAddress();
            }
            Network.ofAddress(text);
            return text;
        } catch (InvalidValueException | NumberFormatException e) {
            return null;
        }
    }

    /** Cells that hold JSON, such as a list of tags. */
    static @Nullable Object readJson(String text) {
        try {
            return text.length() > MAX_JSON_CHARACTERS ? null : Json.parse(text);
        } catch (InvalidValueException e) {
            return null;
        }
    }
}
