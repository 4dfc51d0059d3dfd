package org.nifienrich.jdbc;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.source.Warnings;

/** Chooses the statements for a batch of keys, among the forms that the database has not refused. */
final class Batching {
    private final Query query;
    private final List<BatchForm> forms;
    private final Set<BatchForm> proven = ConcurrentHashMap.newKeySet();
    private final Warnings warnings;

    /** Positions in a batch whose keys have one shape. Without a form, each is asked for alone. */
    record Group(@Nullable BatchForm form, List<Integer> positions) {}

    private record Sort(@Nullable BatchForm form, List<Object> shape) {}

    Batching(Query query, List<BatchForm> forms, Warnings warnings) {
        this.query = query;
        this.forms = new CopyOnWriteArrayList<>(forms);
        this.warnings = warnings;
    }

    Optional<BatchForm> bestForm() {
        return forms.stream().findFirst();
    }

    List<Group> group(List<Key> keys) {
        Map<Sort, List<Integer>> sorted = new LinkedHashMap<>();
        Sort last = null;
        List<Integer> positions = new ArrayList<>();
        for (int position = 0; position < keys.size(); position++) {
            Sort sort = new Sort(formFor(keys.get(position)), query.shapeOf(keys.get(position)));
            // Most batches have one shape, and comparing is cheaper than hashing.
            if (!sort.equals(last)) {
                last = sort;
                positions = sorted.computeIfAbsent(sort, unused -> new ArrayList<>());
            }
            positions.add(position);
        }
        List<Group> groups = new ArrayList<>();
        sorted.forEach((sort, alike) -> {
            BatchForm form = sort.form();
            int capacity = form == null ? alike.size() : form.capacity(keys.get(alike.getFirst()));
            for (List<Integer> part : Lists.partition(alike, capacity)) {
                groups.add(new Group(part.size() == 1 ? null : form, part));
            }
        });
        return groups;
    }

    void worked(BatchForm form) {
        proven.add(form);
    }

    /** The form failed for keys that then worked alone. One that has worked before is forgiven a value's fault. */
    void failed(BatchForm form, LookupException failure) {
        if ((failure.kind() == Kind.REJECTED || !proven.contains(form)) && forms.remove(form)) {
            warnings.warn("Keys are no longer sent " + form.description() + ", but "
                    + bestForm().map(BatchForm::description).orElse("one by one")
                    + ". The answers are the same. " + failure.reason());
        }
    }

    private @Nullable BatchForm formFor(Key key) {
        for (BatchForm form : forms) {
            if (form.capacity(key) > 1) {
                return form;
            }
        }
        return null;
    }
}
