package org.nifienrich.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.dbcp.DBCPService;

/** Lends another pool's connections under another product's name, so that a stand-in gets that product's dialect. */
final class DisguisedPool extends AbstractControllerService implements DBCPService {
    private final DBCPService pool;
    private final String product;

    DisguisedPool(DBCPService pool, String product) {
        this.pool = pool;
        this.product = product;
    }

    @Override
    public Connection getConnection() {
        return disguised(Connection.class, pool.getConnection());
    }

    private <T> T disguised(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        Object result = method.getName().equals("getDatabaseProductName")
                                ? product
                                : method.invoke(target, arguments);
                        return result instanceof DatabaseMetaData metadata
                                ? disguised(DatabaseMetaData.class, metadata)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
