package org.nifienrich.jdbc.dialect;

/** What holds for only some databases or drivers, and needs no code of their own. */
public enum Trait {
    /** It is not found out by trying, as HikariCP closes a connection that has reported an unsupported feature. */
    NETWORK_TIMEOUT,
    /** It mostly runs inside the JVM, so many keys are asked for in turn where there is no batch form. */
    EMBEDDED,
    /** Asked to describe a query, the driver would run it, with values of its own and beyond cancelling. */
    RUNS_TO_DESCRIBE,
    /** The server gives a parameter the type that its place needs, and converts no text by itself. */
    INFERS_PARAMETER_TYPES,
    /** The server cannot type the parameter of {@code ? IS NULL}, and any type given to it could be the wrong one. */
    REFUSES_UNTYPED_NULL,

    /** The server only warns where it takes text for a number, or a number for a date, and gets it wrong. */
    WARNS_OF_MISREADING,
    /**
     * A procedure is called by a plain statement, with variables of the session for what it returns. In a read-only
     * session, Connector/J's CallableStatement refuses any procedure that is not declared to only read.
     */
    CALLS_THROUGH_VARIABLES,
    /** After an error that follows a procedure's first result, the driver takes the next statement's reply for a result. */
    LOSES_TRACK_OF_RESULTS
}
