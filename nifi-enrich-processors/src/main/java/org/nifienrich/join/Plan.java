package org.nifienrich.join;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The output fields for one shape of input, in order.
 *
 * @param appended the steps that follow the input's fields, when all of those stay as they are; else null
 */
public record Plan(List<Step> steps, @Nullable List<Step> appended) {
    static Plan of(List<Step> steps, List<String> inputNames) {
        int kept = inputNames.size();
        boolean onlyAppends = steps.size() >= kept
                && IntStream.range(0, kept)
                        .allMatch(index -> steps.get(index).copies()
                                && inputNames.get(index).equals(steps.get(index).from())
                                && inputNames.get(index).equals(steps.get(index).name()));
        return new Plan(List.copyOf(steps), onlyAppends ? List.copyOf(steps.subList(kept, steps.size())) : null);
    }
}
