package org.nifienrich.testing;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.Strings;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.exception.ProcessException;

/** A HikariCP pool with NiFi's default size and wait, which counts the statements that its borrowers run. */
public final class TestPool extends AbstractControllerService implements DBCPService, AutoCloseable {
    private final HikariDataSource source = new HikariDataSource();
    private final AtomicInteger statements = new AtomicInteger();
    private final AtomicInteger lookups = new AtomicInteger();
    private final AtomicInteger prepared = new AtomicInteger();

    public TestPool(String url) {
        this(url, 8);
    }

    public TestPool(String url, int size) {
        source.setJdbcUrl(url);
        source.setMaximumPoolSize(size);
        source.setMinimumIdle(1);
        source.setConnectionTimeout(500);
        source.setValidationTimeout(250);
    }

    /** A new H2 database in memory, which folds names to lower case as PostgreSQL does. */
    public static TestPool h2() {
        return new TestPool("jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE");
    }

    /** Runs set-up statements, which are not counted. */
    public TestPool execute(String... sql) {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            for (String each : sql) {
                statement.execute(each);
            }
            return this;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public int statements() {
        return statements.get();
    }

    /** The statements but for those that read plans and catalogs, or begin and end transactions. */
    public int lookups() {
        return lookups.get();
    }

    /** The statements that were prepared, whether to run them or to describe them. */
    public int prepared() {
        return prepared.get();
    }

    /** The connections that are lent out. */
    public int borrowed() {
        return source.isRunning() ? source.getHikariPoolMXBean().getActiveConnections() : 0;
    }

    @Override
    public Connection getConnection() {
        try {
            return (Connection) counting(Connection.class, source.getConnection(), false);
        } catch (SQLException | PoolInitializationException e) {
            throw new ProcessException(e);
        }
    }

    @Override
    public void close() {
        source.close();
    }

    private Object counting(Class<?> type, Object target, boolean isLookup) {
        return Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().startsWith("execute")) {
                        statements.incrementAndGet();
                        lookups.addAndGet(isLookup ? 1 : 0);
                    }
                    boolean prepares = method.getName().startsWith("prepare");
                    prepared.addAndGet(prepares ? 1 : 0);
                    try {
                        Object result = method.invoke(target, arguments);
                        boolean isStatement = Statement.class.isAssignableFrom(method.getReturnType());
                        return isStatement
                                ? counting(
                                        method.getReturnType(),
                                        result,
                                        prepares
                                                && !Strings.CS.containsAny(
                                                        (String) arguments[0], "EXPLAIN", "pg_catalog"))
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
