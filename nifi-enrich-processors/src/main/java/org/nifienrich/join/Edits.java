package org.nifienrich.join;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.value.InvalidValueException;

/** What happens at one level of a record, planned once for each shape. For one thread. */
public final class Edits {
    /** The shape of a record that is yet to be created. */
    public static final Shape NOTHING = new Shape() {
        @Override
        public List<String> names() {
            return List.of();
        }

        @Override
        public boolean holdsRecord(String name) {
            return false;
        }
    };

    private static final int MAX_PLANS = 256;

    private final InputEdits input;
    private final @Nullable Insertion insertion;
    private final Map<ShapeKey, Plan> plans = new HashMap<>();
    private @Nullable ShapeKey lastShape;
    private @Nullable Plan lastPlan;

    /**
     * Result fields on their way to their place.
     *
     * @param path what is left of the way
     * @param nullOnMiss whether a record that is created for them is itself null on a miss
     */
    record Insertion(List<String> path, List<String> names, NameClash clash, boolean nullOnMiss) {
        Insertion deeper() {
            return new Insertion(path.subList(1, path.size()), names, clash, nullOnMiss);
        }
    }

    private record ShapeKey(List<String> names, boolean pathHoldsRecord) {}

    Edits(InputEdits input, @Nullable Insertion insertion) {
        this.input = input;
        this.insertion = insertion;
    }

    /** The input field names that this level acts on, for planning against a map, whose keys are not known. */
    public List<String> descentNames() {
        return insertion == null || insertion.path().isEmpty()
                ? List.of()
                : List.of(insertion.path().getFirst());
    }

    public boolean inserts() {
        return insertion != null;
    }

    boolean fillsOnly() {
        return insertion != null && insertion.clash() == NameClash.FILL_NULLS;
    }

    boolean isNullOnMiss() {
        return insertion != null && insertion.path().isEmpty() && insertion.nullOnMiss();
    }

    public Plan plan(Shape shape) throws InvalidValueException {
        List<String> names = shape.names();
        boolean pathHoldsRecord = pathHoldsRecord(shape, names);
        if (lastPlan != null
                && lastShape != null
                && lastShape.pathHoldsRecord() == pathHoldsRecord
                && lastShape.names().equals(names)) {
            return lastPlan;
        }
        ShapeKey key = new ShapeKey(names, pathHoldsRecord);
        Plan plan = plans.get(key);
        if (plan == null) {
            plan = Plan.of(steps(key), names);
            if (plans.size() == MAX_PLANS) {
                plans.clear();
            }
            plans.put(key, plan);
        }
        lastShape = key;
        lastPlan = plan;
        return plan;
    }

    private boolean pathHoldsRecord(Shape shape, List<String> names) {
        if (insertion == null || insertion.path().isEmpty()) {
            return false;
        }
        for (String name : names) {
            if (input.outputName(name).equals(insertion.path().getFirst()) && !input.removes(name)) {
                return shape.holdsRecord(name);
            }
        }
        return false;
    }

    private List<Step> steps(ShapeKey shape) throws InvalidValueException {
        Map<String, Step> steps = new LinkedHashMap<>();
        for (String from : shape.names()) {
            String name = input.outputName(from);
            InputEdits below = input.inside(from);
            Step step = new Step(name, from, below.isEmpty() ? null : new Edits(below, null), null);
            Step replaced = input.removes(from) ? null : steps.put(name, step);
            if (replaced != null && !from.equals(replaced.from())) {
                throw new InvalidValueException("Rename Fields would give two fields the name " + name
                        + ". Choose another name, or add the other field to Remove Fields");
            }
        }
        if (insertion != null && insertion.path().isEmpty()) {
            for (int index = 0; index < insertion.names().size(); index++) {
                add(steps, insertion.names().get(index), new Step.ResultField(index), insertion);
            }
        } else if (insertion != null) {
            String name = insertion.path().getFirst();
            String from = steps.containsKey(name) ? steps.get(name).from() : null;
            if (from != null && shape.pathHoldsRecord()) {
                steps.put(name, new Step(name, from, new Edits(input.inside(from), insertion.deeper()), null));
            } else {
                add(steps, name, new Step.NewRecord(new Edits(InputEdits.NONE, insertion.deeper())), insertion);
            }
        }
        return List.copyOf(steps.values());
    }

    private static void add(Map<String, Step> steps, String name, Step.Addition addition, Insertion insertion) {
        Step existing = steps.get(name);
        if (existing != null && insertion.clash() != NameClash.KEEP_BOTH) {
            steps.put(name, new Step(name, existing.from(), existing.inside(), addition));
            return;
        }
        String free = name;
        for (int attempt = 1;
                steps.containsKey(free) || (attempt > 1 && insertion.names().contains(free));
                attempt++) {
            free = "enriched_" + (attempt == 1 ? "" : attempt + "_") + name;
        }
        steps.put(free, new Step(free, null, null, addition));
    }
}
