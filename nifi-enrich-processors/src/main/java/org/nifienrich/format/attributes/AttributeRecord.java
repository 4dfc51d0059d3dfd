package org.nifienrich.format.attributes;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Node;
import org.nifienrich.template.FieldPath;

/** A FlowFile's attributes, or one of their values. They are flat, so the path customer.id is the attribute of that name. */
record AttributeRecord(Object raw) implements Node {
    private static final long WEIGHT = 256;

    @Override
    public @Nullable Object plain() {
        return raw == ABSENT ? null : raw;
    }

    @Override
    public boolean isRecord() {
        return raw instanceof Map<?, ?>;
    }

    @Override
    public @Nullable List<Node> elements() {
        return null;
    }

    @Override
    public Node field(String name) {
        return new AttributeRecord(raw(name));
    }

    @Override
    public Object raw(String name) {
        Object value = raw instanceof Map<?, ?> attributes ? attributes.get(name) : null;
        return value == null ? ABSENT : value;
    }

    @Override
    public @Nullable Object select(FieldPath path) {
        List<String> names = path.names();
        if (names.isEmpty()) {
            return plain();
        }
        return names.size() == path.steps().size()
                ? field(String.join(".", names)).plain()
                : null;
    }

    @Override
    public boolean has(List<String> path) {
        return (path.isEmpty() ? raw : raw(String.join(".", path))) != ABSENT;
    }

    @Override
    public List<String> names() {
        List<String> names = new ArrayList<>();
        if (raw instanceof Map<?, ?> attributes) {
            attributes.keySet().forEach(name -> names.add(String.valueOf(name)));
        }
        return names;
    }

    @Override
    public boolean holdsRecord(String name) {
        return false;
    }

    /** NiFi holds the attributes whether or not this record waits. */
    @Override
    public long weight() {
        return WEIGHT;
    }
}
