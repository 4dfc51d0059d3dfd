package org.nifienrich.format.json;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.format.bytes.Label;
import org.nifienrich.join.JoinPlan;
import org.nifienrich.join.Step;
import org.nifienrich.value.Json;

/** What comes before each value that a plan writes. It is spelled once. */
final class Labels {
    private static final int MAX_NAMES = 8192;

    private final IdentityHashMap<JoinPlan, Name[]> byPlan = new IdentityHashMap<>();
    private final Map<String, Name> byName = new HashMap<>();
    private int count;
    private @Nullable JoinPlan lastPlan;
    private Name[] last = {};

    /**
     * A quoted name and its colon.
     *
     * @param later with a comma before it
     * @param beforeText with the comma, and a value's opening quote
     */
    record Name(Label first, Label later, Label beforeText) {
        static Name of(String name) {
            String spelled = Json.write(name) + ":";
            return new Name(Label.of(spelled), Label.of("," + spelled), Label.of("," + spelled + '"'));
        }
    }

    /** By the index of the step. Steps that are copied at once have none. */
    @SuppressWarnings("ReferenceEquality") // Identity is only the quick way to the same answer.
    Name[] of(JoinPlan plan) {
        if (plan != lastPlan) {
            if (count > MAX_NAMES) {
                byPlan.clear();
                byName.clear();
                count = 0;
            }
            last = byPlan.computeIfAbsent(plan, this::spell);
            lastPlan = plan;
        }
        return last;
    }

    private Name[] spell(JoinPlan plan) {
        List<Step> steps = plan.steps();
        Name[] names = new Name[steps.size()];
        for (int index = plan.copiedAtOnce(); index < names.length; index++) {
            names[index] = byName.computeIfAbsent(steps.get(index).name(), Name::of);
        }
        count += names.length + 1;
        return names;
    }
}
