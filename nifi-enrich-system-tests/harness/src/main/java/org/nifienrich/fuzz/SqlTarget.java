package org.nifienrich.fuzz;

import static com.google.common.base.Verify.verify;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.nifienrich.template.DatabaseRequest;
import org.nifienrich.template.FieldPath;
import org.nifienrich.template.RecordQuery;
import org.nifienrich.template.SqlStyle;
import org.nifienrich.template.SqlTemplate;
import org.nifienrich.template.Template;

/** The text of a query, of criteria, of a template or of a path is understood, or refused with a reason. */
final class SqlTarget implements Target {
    @Override
    public String name() {
        return "sql";
    }

    @Override
    public List<byte[]> seeds() {
        return Target.utf8(
                "SELECT \"a?\", $x$ ' $x$, E'\\'' FROM t /* /* @data.no */ */ WHERE id IN (@data.ids) AND n = '{{$.a[0]}}%' -- ?\n;",
                "SELECT `b`, [c] FROM t WHERE x = ? AND y = '''' # q'[a]'\n LIMIT {{/rows}}",
                "event.a.b = table.id AND table.x BETWEEN {{toUpperCase(/n)}} AND event.\"Order ID\"",
                "https://example.org/{{$['a b'][*].c}}?q=@data.id&t=@attribute.tenant",
                "/items[*]/'a b'[2]");
    }

    @Override
    public void check(byte[] input) {
        String text = new String(input, StandardCharsets.UTF_8);
        for (SqlStyle style : SqlStyle.values()) {
            List<FieldPath> parameters = text.contains("= ?") ? List.of(FieldPath.of("x")) : List.of();
            unlessRefused(() -> checkOutline(new DatabaseRequest.Query(text, parameters).sqlOrCall(style)));
        }
        unlessRefused(() -> checkOutline(RecordQuery.scan(text).sql()));
        unlessRefused(() -> FieldPath.parse(text));
        unlessRefused(() -> {
            Template template = Template.parse(text);
            verify(!template.placeholders().isEmpty() || text.equals(template.fill(placeholder -> null)));
        });
    }

    /** Whatever edits the SQL finds its places in the outline, so the two must line up. */
    private static void checkOutline(SqlTemplate sql) {
        String text = sql.text();
        verify(text.length() == sql.outline().length(), "%s has the outline %s", text, sql.outline());
        for (int position = 0; position < sql.parameters().size(); position++) {
            verify(sql.outline().charAt(sql.offsetOf(position)) == '?', "%s has the outline %s", text, sql.outline());
        }
    }

    private static void unlessRefused(Runnable parse) {
        try {
            parse.run();
        } catch (IllegalArgumentException refusal) {
            // A subclass, such as NumberFormatException, would come from a library and not be worded for users.
            if (refusal.getClass() != IllegalArgumentException.class || refusal.getMessage() == null) {
                throw refusal;
            }
        }
    }
}
