package org.nifienrich.template;

/** A piece of a template: fixed text, or a placeholder. */
public sealed interface Part {
    record Literal(String text) implements Part {}

    sealed interface Placeholder extends Part {}

    /** A field of the record. {@code {{$...}}} starts from the top even under Root Record Path. */
    record Field(FieldPath path, boolean fromTop) implements Placeholder {
        @Override
        public String toString() {
            return path.toString();
        }
    }

    /** A NiFi RecordPath, such as {@code toLowerCase(/email)}. */
    record Computed(String recordPath) implements Placeholder {
        @Override
        public String toString() {
            return recordPath;
        }
    }

    record Attribute(String name) implements Placeholder {
        @Override
        public String toString() {
            return "@attribute." + name;
        }
    }
}
