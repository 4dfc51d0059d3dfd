package org.nifienrich.harness;

import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** The JDBC drivers that lie beside the test NiFi. */
public enum JdbcDriver {
    HSQLDB("org.hsqldb.jdbc.JDBCDriver"),
    POSTGRESQL("org.postgresql.Driver"),
    MARIADB("org.mariadb.jdbc.Driver");

    private final String className;

    JdbcDriver(String className) {
        this.className = className;
    }

    public static JdbcDriver of(String url) {
        return valueOf(StringUtils.substringBetween(url, "jdbc:", ":").toUpperCase(Locale.ROOT));
    }

    public String className() {
        return className;
    }

    public Path jar() {
        return Layout.target().resolve("nifi/drivers/" + name().toLowerCase(Locale.ROOT) + ".jar");
    }
}
