package org.nifienrich.component;

import com.google.errorprone.annotations.Immutable;
import org.apache.nifi.components.DescribedValue;

/** A constant of an enum that a property offers. */
public interface Described extends DescribedValue {
    /** A flow stores the words that the canvas shows, so they must not change. */
    @Immutable
    record Label(String shown, String description) {}

    Label label();

    @Override
    default String getValue() {
        return label().shown();
    }

    @Override
    default String getDisplayName() {
        return label().shown();
    }

    @Override
    default String getDescription() {
        return label().description();
    }
}
