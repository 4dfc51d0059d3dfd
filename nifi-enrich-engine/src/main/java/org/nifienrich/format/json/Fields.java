package org.nifienrich.format.json;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.Words;

/**
 * The first fields of an object, as earlier objects have spelled them. It knows which fields have come next, so a scan
 * compares a name's bytes and never decodes it again. Objects with the same fields end at the same instance, and so share
 * a list of names by which their plan is found.
 */
final class Fields {
    private static final int MAX_SUCCESSORS = 32;
    private static final int MAX_ASKED = 16;
    private static final int QUICK_BYTES = 2 * Long.BYTES;

    private final @Nullable Fields earlier;
    private final String name;
    private final int count;

    /** The bytes from the end of the value before up to this field's colon. */
    private final byte[] lead;

    private final long firstWord;
    private final long firstMask;
    private final long secondWord;
    private final long secondMask;

    private @Nullable Fields successor;

    /** Another field that has followed the same earlier ones. */
    private @Nullable Fields alternative;

    private @Nullable List<String> names;
    private String[] asked = ArrayUtils.EMPTY_STRING_ARRAY;
    private int[] positions = ArrayUtils.EMPTY_INT_ARRAY;

    /** No fields yet. */
    Fields() {
        this(null, "", new byte[QUICK_BYTES], 0, 0);
    }

    private Fields(@Nullable Fields earlier, String name, byte[] bytes, int start, int end) {
        this.earlier = earlier;
        this.name = name;
        count = earlier == null ? 0 : earlier.count + 1;
        lead = Arrays.copyOfRange(bytes, start, end);
        firstMask = Words.first(lead.length);
        firstWord = Words.at(bytes, start) & firstMask;
        secondMask = Words.first(lead.length - Long.BYTES);
        secondWord = Words.at(bytes, start + Long.BYTES) & secondMask;
    }

    /** These fields and the one that starts at this position, or null if that has not been learnt. */
    @Nullable
    Fields next(byte[] bytes, int at) {
        long first = Words.at(bytes, at);
        long second = Words.at(bytes, at + Long.BYTES);
        Fields next = successor;
        while (next != null
                && !((((first & next.firstMask) ^ next.firstWord) | ((second & next.secondMask) ^ next.secondWord)) == 0
                        && (next.lead.length <= QUICK_BYTES || next.isAt(bytes, at)))) {
            next = next.alternative;
        }
        return next;
    }

    /** Learns the next field from its lead. Names may be data, so the oldest of many alternatives is forgotten. */
    Fields learn(String nextName, byte[] bytes, int start, int end) {
        Fields next = new Fields(this, nextName, bytes, start, end);
        next.alternative = successor;
        successor = next;
        Fields last = next;
        for (int kept = 1; kept < MAX_SUCCESSORS && last.alternative != null; kept++) {
            last = last.alternative;
        }
        last.alternative = null;
        return next;
    }

    int leadLength() {
        return lead.length;
    }

    int count() {
        return count;
    }

    boolean hasListedNames() {
        return names != null;
    }

    List<String> names() {
        if (names == null) {
            String[] all = new String[count];
            for (Fields field = this; field.earlier != null; field = field.earlier) {
                all[field.count - 1] = field.name;
            }
            names = List.of(all);
        }
        return names;
    }

    /** Of two fields with one name, the last counts. It is -1 where there is none. */
    @SuppressWarnings("ReferenceEquality") // The same few strings are asked for each record.
    int positionOf(String wanted) {
        for (int index = 0; index < asked.length; index++) {
            if (asked[index] == wanted) {
                return positions[index];
            }
        }
        int position = names().lastIndexOf(wanted);
        if (asked.length < MAX_ASKED) {
            asked = ArrayUtils.add(asked, wanted);
            positions = ArrayUtils.add(positions, position);
        }
        return position;
    }

    private boolean isAt(byte[] bytes, int at) {
        return Arrays.equals(bytes, at, Math.min(bytes.length, at + lead.length), lead, 0, lead.length);
    }
}
