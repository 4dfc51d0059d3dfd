package org.nifienrich.pipeline;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Row;
import org.nifienrich.join.Projection;
import org.nifienrich.lookup.Trigger;
import org.nifienrich.source.Answer;
import org.nifienrich.value.InvalidValueException;
import org.nifienrich.value.RowBlock;

/** Applies Result Fields, and First Row, before an answer is held anywhere. */
record RowTrimmer(Projection projection, boolean firstOnly) implements Trigger.Trimmer {
    @Override
    public Answer trim(Answer.Found found) {
        try {
            if (firstOnly || found.rows().size() == 1) {
                return new Answer.Found(List.of(projection.apply(found.rows().getFirst())));
            }
            List<Row> rows = new ArrayList<>(found.rows().size());
            for (Row row : found.rows()) {
                rows.add(projection.apply(row));
            }
            return new Answer.Found(rows);
        } catch (InvalidValueException e) {
            return Answer.Failed.permanently(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public @Nullable RowBlock trim(RowBlock rows) {
        return projection.apply(rows);
    }
}
