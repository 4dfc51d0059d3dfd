package org.nifienrich.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.nifienrich.source.Warnings;

/** Warns of a field or attribute that a property names and a whole FlowFile lacks, which is mostly a misspelling. */
final class Expectations {
    private final Map<List<String>, String> warningsByPath;
    private final List<String> attributeNames;
    private final Warnings warnings;

    Expectations(Inputs inputs, Warnings warnings) {
        warningsByPath = inputs.expectedPaths();
        attributeNames = inputs.attributeNames();
        this.warnings = warnings;
    }

    /** The paths for a FlowFile to strike out as its records show them. */
    List<List<String>> begin(Map<String, String> attributes) {
        for (String name : attributeNames) {
            if (!attributes.containsKey(name)) {
                warnings.warn(
                        "The lookup names the attribute " + name + ", which a FlowFile lacks, so it is taken as null");
            }
        }
        return new ArrayList<>(warningsByPath.keySet());
    }

    void end(List<List<String>> unseen) {
        unseen.forEach(path -> warnings.warn(Objects.requireNonNull(warningsByPath.get(path))));
    }
}
