package org.nifienrich.http.request;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;
import org.nifienrich.template.Part;
import org.nifienrich.template.Template;
import org.nifienrich.value.InvalidValueException;

/** The batches of EnrichFromHTTP: each key is a Batch Item, and the items together fill one place of the request. */
final class ItemBatches implements BatchRequests {
    private final TemplatedRequests requests;
    private final BatchItem item;
    private final int[] sharedSlots;
    private final int[] keySlots;
    private final boolean hasOneValue;

    /** @param rest the templates of the request around the items */
    ItemBatches(TemplatedRequests requests, BatchItem item, List<Template> rest) {
        this.requests = requests;
        this.item = item;
        Slots slots = requests.outline().slots();
        sharedSlots = new Slots(rest).positionsIn(slots);
        Slots own = new Slots(List.of(item.template()));
        keySlots = own.keyPositionsIn(slots);
        hasOneValue = own.inputs().size() == 1;
    }

    boolean hasOneValue() {
        return hasOneValue;
    }

    /** A key's own part is its item, and whether that must travel alone. */
    @Override
    public Optional<BatchKey> keyOf(List<@Nullable Object> values) throws InvalidValueException {
        String text = Slots.areEmpty(keySlots, values) ? null : item.fill(values);
        if (text == null) {
            return Optional.empty();
        }
        List<@Nullable Object> shared = List.of();
        if (sharedSlots.length > 0) {
            // The other inputs make a record a miss, or fail it, as they do without batches.
            if (requestFor(values, List.of(text)).isEmpty()) {
                return Optional.empty();
            }
            shared = Arrays.<@Nullable Object>asList(new Object[values.size()]);
            for (int slot : sharedSlots) {
                shared.set(slot, values.get(slot));
            }
        }
        Object key = values.get(keySlots[0]);
        boolean canBeEchoed = hasOneValue && !(key instanceof List<?> || key instanceof Map<?, ?>);
        return Optional.of(new BatchKey(
                canBeEchoed ? BatchKey.textOf(key) : null, shared, List.of(text, item.couldBeSeveral(values))));
    }

    @Override
    public Request requestFor(List<BatchKey> keys) throws InvalidValueException {
        List<String> items = new ArrayList<>(keys.size());
        for (BatchKey key : keys) {
            if (keys.size() > 1 && Boolean.TRUE.equals(key.own().getLast())) {
                throw new InvalidValueException("A value holds what separates the items");
            }
            items.add(String.valueOf(key.own().getFirst()));
        }
        return requestFor(keys.getFirst().shared(), items).orElseThrow();
    }

    Optional<Request> requestForOne(List<@Nullable Object> values) throws InvalidValueException {
        String text = item.fill(values);
        return text == null ? Optional.empty() : requestFor(values, List.of(text));
    }

    private Optional<Request> requestFor(List<@Nullable Object> values, List<String> items)
            throws InvalidValueException {
        return requests.assemble(requests.outline().slots().withBatch(values, item.join(items)));
    }

    /** An API may echo the whole item, such as ISBN:0451526538. */
    @Override
    public String respell(@Nullable Object echo) throws InvalidValueException {
        List<Part> parts = item.template().parts();
        String text = BatchKey.textOf(echo);
        text = parts.getFirst() instanceof Part.Literal start ? Strings.CS.removeStart(text, start.text()) : text;
        return parts.getLast() instanceof Part.Literal end ? Strings.CS.removeEnd(text, end.text()) : text;
    }
}
