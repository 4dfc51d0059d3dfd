package org.nifienrich.pipeline;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nifienrich.join.Node;
import org.nifienrich.join.RootPath;
import org.nifienrich.lookup.Channel;
import org.nifienrich.value.InvalidValueException;

/** Adds a FlowFile's records to blocks, with the key of each child that Only If lets through. */
record RecordAsker(
        RootPath root, Inputs inputs, @Nullable OnlyIf onlyIf, Channel channel, Map<String, String> attributes) {
    /** @param firstNumber that of its first record in the FlowFile, counted from 1 */
    Block newBlock(long firstNumber) {
        // Many FlowFiles hold just one record.
        return new Block(firstNumber, firstNumber == 1 ? 1 : Block.MAX_RECORDS, inputs.count(), !root.isTop());
    }

    void add(Node record, Block block) {
        String fault = record.fault();
        if (fault != null) {
            block.refuse(block.addChild(record), fault);
        } else if (root.isTop()) {
            addChild(record, record, block);
        } else {
            root.children(record).forEach(child -> addChild(record, child, block));
        }
        block.addRecord(record);
    }

    private void addChild(Node record, Node child, Block block) {
        int index = block.addChild(child);
        try {
            if (onlyIf == null || onlyIf.holds(record, child, attributes)) {
                inputs.readKey(record, child, attributes, block.keys(), index);
            }
        } catch (InvalidValueException | Inputs.UncomputableException e) {
            block.refuse(index, String.valueOf(e.getMessage()));
        }
    }
}
