package org.nifienrich.bench;

import java.util.List;
import org.apache.commons.lang3.math.NumberUtils;

/** Ratios as bars on a logarithmic scale, each with a mark at its goal. */
final class Chart {
    private static final String TITLE = "Times as fast as NiFi's own processors in a real NiFi; the mark is the goal";
    private static final int LABEL_WIDTH = 430;
    private static final int DECADE_WIDTH = 120;
    private static final int ROW_HEIGHT = 26;
    private static final int TOP = 46;

    private Chart() {}

    /** Draws those rows of the table of goals whose rival is stock. */
    static String of(List<String> rows) {
        List<String[]> bars = rows.stream()
                .map(row -> row.substring(2).split(" \\| ?"))
                .filter(cells -> cells[1].matches(".*Lookup(Record|Attribute)") && cells.length > 4)
                .toList();
        int bottom = TOP + bars.size() * ROW_HEIGHT;
        StringBuilder svg = new StringBuilder(
                "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='%d' font-family='sans-serif' font-size='13'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n<text x='12' y='24' font-weight='bold'>%s</text>\n"
                        .formatted(bottom + 30, TITLE));
        for (int ratio = 1; ratio <= 1000; ratio *= 10) {
            svg.append(
                    "<path d='M%d %dV%d' stroke='#ddd'/><text x='%1$d' y='%d' text-anchor='middle' fill='#555'>%dx</text>\n"
                            .formatted(position(ratio + "x"), TOP - 4, bottom, bottom + 18, ratio));
        }
        int y = TOP;
        for (String[] cells : bars) {
            int end = position(cells[4]);
            int goal = position(cells[5]);
            svg.append("<text x='%d' y='%d' text-anchor='end'>%s</text>".formatted(LABEL_WIDTH - 8, y + 13, cells[0]));
            svg.append("<rect x='%d' y='%d' width='%d' height='17' fill='#4f86a0'/>"
                    .formatted(LABEL_WIDTH, y, end - LABEL_WIDTH));
            if (goal > LABEL_WIDTH) {
                svg.append("<path d='M%d %dv21' stroke='#111' stroke-width='2'/>".formatted(goal, y - 2));
            }
            svg.append("<text x='%d' y='%d'>%s</text>\n".formatted(Math.max(end, goal) + 6, y + 13, cells[4]));
            y += ROW_HEIGHT;
        }
        return svg.append("</svg>\n").toString();
    }

    private static int position(String ratio) {
        double value = Math.max(1, NumberUtils.toDouble(ratio.replaceAll("[^0-9.]", "")));
        return LABEL_WIDTH + (int) Math.round(Math.log10(value) * DECADE_WIDTH);
    }
}
