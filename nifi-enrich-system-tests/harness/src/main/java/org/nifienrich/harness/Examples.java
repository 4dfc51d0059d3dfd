package org.nifienrich.harness;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;

/** The flows in the folder examples, and their data. */
public final class Examples {
    private Examples() {}

    /** @param name a flow definition's file name, without .json */
    public static Group importInto(NiFi nifi, String name) {
        return nifi.root().importFlow(name, NiFi.read(Layout.examples().resolve(name + ".json")));
    }

    public static String data(String fileName) {
        return NiFi.read(Layout.examples().resolve("data").resolve(fileName));
    }

    /** Creates the shop's tables. */
    public static void loadShop(String url, String user, String password) {
        try (Connection connection = DriverManager.getConnection(url, user, password);
                Statement statement = connection.createStatement()) {
            for (String sql : data("shop.sql").strip().split(";")) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The parameters that point a database example at this database. */
    public static Map<String, Object> databaseParameters(String url, String user, String password) {
        JdbcDriver driver = JdbcDriver.of(url);
        return Map.of(
                "Database URL", url,
                "Database Driver Class", driver.className(),
                "Database Driver Location", driver.jar(),
                "Database User", user,
                "Database Password", password);
    }
}
