package org.nifienrich.template;

import java.util.List;
import java.util.function.IntFunction;

/**
 * SQL with its placeholders taken out as parameters, and without its comments and closing semicolon.
 *
 * @param fragments the text before, between and after the parameters
 */
public record SqlTemplate(List<String> fragments, List<Template> parameters) {
    public SqlTemplate {
        fragments = List.copyOf(fragments);
        parameters = List.copyOf(parameters);
    }

    /** The query parameters are the fields for the {@code ?} marks, in order. */
    public static SqlTemplate parse(String sql, List<FieldPath> queryParameters) {
        return SqlScanner.scanQuery(sql, queryParameters);
    }

    /** The SQL, with each parameter replaced by what the function gives for its position, counted from 0. */
    public String text(IntFunction<String> marker) {
        StringBuilder sql = new StringBuilder(fragments.getFirst());
        for (int index = 0; index < parameters.size(); index++) {
            sql.append(marker.apply(index)).append(fragments.get(index + 1));
        }
        return sql.toString();
    }
}
