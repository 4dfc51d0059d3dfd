package org.nifienrich.join;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The output fields for one shape of input, in order.
 *
 * @param appended the steps that follow the input's fields, when all of those stay as they are; else null
 * @param simple whether every value is simply the input's or simply the result's
 * @param copiedAtOnce how many steps a format can carry out at once, by copying the whole input: all of the input's, or none
 * @param addedResults where the input has fields, which all stay, and only result fields follow: the index of each; else null
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record JoinPlan(
        List<Step> steps,
        @Nullable List<Step> appended,
        boolean simple,
        int copiedAtOnce,
        int @Nullable [] addedResults) {
    static JoinPlan of(List<Step> steps, List<String> inputNames) {
        int kept = inputNames.size();
        boolean onlyAppends = steps.size() >= kept
                && IntStream.range(0, kept)
                        .allMatch(index -> steps.get(index).copies()
                                && inputNames.get(index).equals(steps.get(index).from())
                                && inputNames.get(index).equals(steps.get(index).name()));
        return new JoinPlan(
                List.copyOf(steps),
                onlyAppends ? List.copyOf(steps.subList(kept, steps.size())) : null,
                steps.stream().allMatch(Step::isSimple),
                onlyAppends ? kept : 0,
                onlyAppends && kept > 0 ? resultsOf(steps.subList(kept, steps.size())) : null);
    }

    private static int @Nullable [] resultsOf(List<Step> added) {
        int[] results = added.stream()
                .mapToInt(step -> step.addition() instanceof Step.ResultField field ? field.index() : -1)
                .toArray();
        return Arrays.stream(results).allMatch(index -> index >= 0) ? results : null;
    }
}
