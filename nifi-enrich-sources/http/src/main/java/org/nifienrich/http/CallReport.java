package org.nifienrich.http;

import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.http.request.Request;
import org.nifienrich.http.request.Requests;
import org.nifienrich.http.transport.Outcome;
import org.nifienrich.http.transport.RequestFailure;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Secrets;
import org.nifienrich.value.InvalidValueException;

/** Shows in Verify what was asked, and what the server answered. */
final class CallReport {
    private static final String STEP = "Connection";
    private static final String PATH_STEP = "Check the path";
    private static final int NOT_FOUND = 404;
    private static final String ADVICE = "To try a real lookup, give Verify the attribute sample.record";
    private static final int MOST_CALLS_SHOWN = 5;
    private static final int LONGEST_SHOWN = 1000;

    private final Api api;
    private final Findings findings;
    private final Optional<String> doubtAboutPath;
    private int shown;

    CallReport(Api api, Findings findings, Optional<String> doubtAboutPath) {
        this.doubtAboutPath = doubtAboutPath;
        this.api = api;
        this.findings = findings;
    }

    /** A call of the sample's lookup. Workers report here while Verify waits for them. */
    synchronized void show(Outcome outcome) {
        if (shown++ >= MOST_CALLS_SHOWN) {
            return;
        }
        if (outcome.reply().isSuccess()) {
            findings.pass("Request", textOf(outcome));
        } else if (outcome.reply().status() == NOT_FOUND && doubtAboutPath.isPresent()) {
            findings.fail(
                    PATH_STEP,
                    doubtAboutPath.get() + ". If yours is right, verify with a record that exists. " + textOf(outcome));
        } else {
            findings.warn(
                    "Request",
                    (api.isNoMatch(outcome.reply().status())
                                    ? "This counts as a miss, but a wrong URL gives the same. "
                                    : "")
                            + textOf(outcome));
        }
    }

    /** Tries the server with made-up values, and never with a method that could change anything. */
    void probe(Requests requests, boolean hasCredentials, Map<String, String> attributes) throws LookupException {
        try {
            Request made = requests.probe(attributes).orElse(null);
            if (made == null) {
                findings.warn(STEP, "The host comes from each record. " + ADVICE);
                return;
            }
            boolean get = made.method().equals("GET");
            Outcome outcome = api.tryOut(get ? made : new Request("OPTIONS", made.url(), made.headers(), null, false));
            int status = outcome.reply().status();
            if (!outcome.reply().isSuccess()) {
                doubtAboutPath.ifPresent(doubt -> findings.warn(PATH_STEP, doubt));
            }
            if (!get) {
                findings.warn(
                        STEP,
                        "No " + made.method() + " was made up, so the credentials are untried. " + ADVICE + ". "
                                + textOf(outcome));
            } else if (outcome.reply().isSuccess() && api.reportsError(outcome)) {
                findings.warn(STEP, "The reply to made-up values reports an error. " + ADVICE + ". " + textOf(outcome));
            } else if (outcome.reply().isSuccess()) {
                findings.pass(
                        STEP, (hasCredentials ? "The server did not refuse the credentials. " : "") + textOf(outcome));
            } else if (api.isNoMatch(status)) {
                findings.warn(
                        STEP,
                        "Made-up values were not found. A wrong URL gives the same, whatever the credentials. " + ADVICE
                                + ". " + textOf(outcome));
            } else if (status >= 500 || (status / 100 == 4 && status != 401 && status != 403 && status != 407)) {
                findings.warn(
                        STEP, "A request with made-up values did not succeed. " + ADVICE + ". " + textOf(outcome));
            } else {
                throw outcome.fault();
            }
        } catch (RequestFailure | InvalidValueException e) {
            findings.warn(STEP, "A request with made-up values did not succeed. " + ADVICE + ". " + e.getMessage());
        }
    }

    /** Secrets are hidden before the text is cut, or the start of one could remain. */
    private String textOf(Outcome outcome) {
        Request request = outcome.hop().request();
        String query = request.url().query();
        String body = StringUtils.defaultIfBlank(outcome.reply().excerpt().strip(), "(no body)");
        String text = request + (query.isEmpty() ? "" : "?" + query) + " answered "
                + outcome.reply().status() + ": " + body;
        return StringUtils.abbreviate(
                Secrets.hide(outcome.hide(text), api.caller().secrets()), LONGEST_SHOWN);
    }
}
