package org.nifienrich.avro;

import java.util.List;
import org.apache.avro.Schema;
import org.nifienrich.value.Words;

/** A record's schema as a table, which passes over short numbers, short text and nulls more quickly than a walk of the schema. */
public final class RecordLayout {
    /** Only so many of a union's branches are in the table. */
    private static final int BRANCHES = 2;

    private static final byte OTHER = 0;
    private static final byte NOTHING = 1;
    private static final byte SIZED = 2;

    /** A number's form is the count of bytes within which it is sure to fit its type. */
    private static final byte INT = 4;

    private static final byte LONG = 8;

    private final Schema[] fields;
    private final boolean[] unions;

    /** The form of each branch of each field. */
    private final byte[] forms;

    public RecordLayout(Schema record) {
        fields = record.getFields().stream().map(Schema.Field::schema).toArray(Schema[]::new);
        unions = new boolean[fields.length];
        forms = new byte[BRANCHES * fields.length];
        for (int field = 0; field < fields.length; field++) {
            unions[field] = fields[field].isUnion();
            List<Schema> branches = unions[field] ? fields[field].getTypes() : List.of(fields[field]);
            for (int branch = 0; branch < Math.min(BRANCHES, branches.size()); branch++) {
                forms[BRANCHES * field + branch] = switch (branches.get(branch).getType()) {
                    case NULL -> NOTHING;
                    case STRING, BYTES -> SIZED;
                    case INT -> INT;
                    case LONG -> LONG;
                    default -> OTHER;
                };
            }
        }
    }

    /** Passes over a record, and returns where each of its fields starts, then where it ends. */
    public int[] skip(AvroCursor cursor) {
        byte[] bytes = cursor.bytes();
        int[] bounds = new int[fields.length + 1];
        int at = cursor.position();
        for (int field = 0; field < fields.length; field++) {
            bounds[field] = at;
            int end = at + 1 + Long.BYTES <= bytes.length ? endOf(field, bytes, at) : -1;
            if (end < 0 || end > bytes.length) {
                cursor.moveTo(at);
                cursor.skip(fields[field]);
                end = cursor.position();
            }
            at = end;
        }
        bounds[fields.length] = at;
        cursor.moveTo(at);
        return bounds;
    }

    /** It is -1 for a value that the cursor must pass over, or refuse. */
    private int endOf(int field, byte[] bytes, int start) {
        // The indexes 0 and 1 are written as 0 and 2.
        int index = unions[field] ? bytes[start] : 0;
        int at = unions[field] ? start + 1 : start;
        int form = (index & ~2) == 0 ? forms[BRANCHES * field + (index >> 1)] : OTHER;
        if (form == SIZED) {
            // A length that takes one byte and is not negative has neither that byte's highest nor its lowest bit.
            return (bytes[at] & 0x81) == 0 ? at + 1 + (bytes[at] >> 1) : -1;
        }
        if (form >= INT) {
            int length = Words.before(~Words.at(bytes, at) & Words.HIGH_BITS) + 1;
            return length <= form ? at + length : -1;
        }
        return form == NOTHING ? at : -1;
    }
}
