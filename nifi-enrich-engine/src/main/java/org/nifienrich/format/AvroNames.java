package org.nifienrich.format;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.commons.lang3.function.FailableSupplier;

/** Makes names that Avro allows, alike for Record Format Avro and for NiFi's Avro writer. */
public final class AvroNames {
    private static final Pattern FORBIDDEN = Pattern.compile("^[^\\p{L}_]|[^\\p{L}\\p{Nd}_]|^$");

    private AvroNames() {}

    /** Characters that Avro forbids become underscores, and a name that then collides gets a number. */
    public static List<String> legal(List<String> names) {
        Set<String> taken = new HashSet<>(names);
        List<String> legal = new ArrayList<>();
        for (String name : names) {
            String repaired = FORBIDDEN.matcher(name).replaceAll("_");
            legal.add(repaired.equals(name) ? name : claim(repaired, taken));
        }
        return legal;
    }

    /** Returns the name, with a number if it is taken, and adds it to those that are. */
    public static String claim(String name, Set<String> taken) {
        String free = name;
        for (int attempt = 2; !taken.add(free); attempt++) {
            free = name + "_" + attempt;
        }
        return free;
    }

    /** Builds a schema whose names are kept even where Avro forbids them. The check is a setting of the thread. */
    public static <T, E extends Exception> T unchecked(FailableSupplier<T, E> builder) throws E {
        NameValidator usual = Schema.getNameValidator();
        Schema.setNameValidator(NameValidator.NO_VALIDATION);
        try {
            return builder.get();
        } finally {
            Schema.setNameValidator(usual);
        }
    }
}
