package org.nifienrich.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.nifienrich.bench.Stopwatch.Result;

/** Results as Markdown and as a chart. */
final class Report {
    static final Path PAGE = Path.of("docs", "performance.md");

    private static final int LABEL_WIDTH = 350;
    private static final int DECADE_WIDTH = 130;
    private static final int ROW_HEIGHT = 26;
    private static final int TOP = 46;

    private Report() {}

    static String header(boolean goals) {
        return "| Work | Stock | NiFi Enrich | Ratio | " + (goals ? "Goal" : "Reading and writing alone")
                + " |\n|---|--:|--:|--:|--:|";
    }

    static String line(Result result) {
        String ratio = round(result.ratio(), 2) + "x";
        return "| %s | %s | %s | %s | %s |"
                .formatted(
                        result.cell().name(),
                        round(result.stock(), 3),
                        round(result.ours(), 3),
                        result.ratio() < result.cell().goal() ? ratio + " (short)" : ratio,
                        result.cell().stockAtBest()
                                ? round(result.limit(), 3)
                                : round(result.cell().goal(), 2) + "x");
    }

    /** Replaces what stands between {@code <!-- section -->} and {@code <!-- end -->} on the page. */
    static void replace(String section, String text) throws IOException {
        String page = Files.readString(PAGE);
        Matcher place = Pattern.compile("(?s)(<!-- " + section + " -->\n).*?(<!-- end -->)")
                .matcher(page);
        if (!place.find()) {
            throw new IOException(PAGE + " has no section " + section);
        }
        Files.writeString(PAGE, page.substring(0, place.end(1)) + text + "\n" + page.substring(place.start(2)));
    }

    /** Bars on a logarithmic scale, each with a mark at its goal. */
    static String chart(String title, List<Result> results) {
        int bottom = TOP + results.size() * ROW_HEIGHT;
        StringBuilder svg = new StringBuilder(
                "<svg xmlns='http://www.w3.org/2000/svg' width='860' height='%d' font-family='sans-serif' font-size='13'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n<text x='12' y='24' font-weight='bold'>%s</text>\n"
                        .formatted(bottom + 30, title));
        for (int ratio = 1; ratio <= 1000; ratio *= 10) {
            svg.append(
                    "<path d='M%d %dV%d' stroke='#ddd'/><text x='%1$d' y='%d' text-anchor='middle' fill='#555'>%dx</text>\n"
                            .formatted(position(ratio), TOP - 4, bottom, bottom + 18, ratio));
        }
        for (int row = 0; row < results.size(); row++) {
            Result result = results.get(row);
            int y = TOP + row * ROW_HEIGHT;
            int end = position(Math.max(result.ratio(), 1));
            int goal = position(result.cell().goal());
            svg.append("<text x='%d' y='%d' text-anchor='end'>%s</text>"
                    .formatted(LABEL_WIDTH - 8, y + 13, result.cell().name()));
            svg.append("<rect x='%d' y='%d' width='%d' height='17' fill='#4f86a0'/>"
                    .formatted(LABEL_WIDTH, y, end - LABEL_WIDTH));
            svg.append("<path d='M%d %dv21' stroke='#111' stroke-width='2'/>".formatted(goal, y - 2));
            svg.append("<text x='%d' y='%d'>%sx</text>\n"
                    .formatted(Math.max(end, goal) + 6, y + 13, round(result.ratio(), 2)));
        }
        return svg.append("</svg>\n").toString();
    }

    private static int position(double ratio) {
        return LABEL_WIDTH + (int) Math.round(Math.log10(ratio) * DECADE_WIDTH);
    }

    private static String round(double value, int digits) {
        BigDecimal rounded = new BigDecimal(value, new MathContext(value >= 100 ? 3 : digits)).stripTrailingZeros();
        return rounded.scale() > 0 ? rounded.toPlainString() : String.format(Locale.ROOT, "%,d", rounded.longValue());
    }
}
