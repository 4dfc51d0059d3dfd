package org.nifienrich.table.ldap;

import com.unboundid.asn1.ASN1OctetString;
import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchRequest;
import com.unboundid.ldap.sdk.SearchResult;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import com.unboundid.ldap.sdk.controls.SimplePagedResultsControl;
import com.unboundid.ldap.sdk.schema.Schema;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.Credentials;
import org.nifienrich.source.Cancellation;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.LookupException.Kind;
import org.nifienrich.table.TableBuilder;
import org.nifienrich.table.TableLoader;

/**
 * Reads every page of one search. Any result but success fails the load, so a table is never part of a search.
 * Both suppliers are asked at each load, since an expression such as ${now()} may have changed.
 */
record DirectoryLoader(Supplier<Directory> directories, Supplier<Search> searches) implements TableLoader {

    record Search(
            DN base,
            SearchScope scope,
            Filter filter,
            AttributeList attributes,
            int pageSize,
            boolean refusesReferrals) {}

    @Override
    public void load(TableBuilder table, Cancellation cancellation) throws LookupException {
        Directory directory = directories.get();
        Search search = searches.get();
        try (OneSocket socket = directory.newSocket();
                Cancellation.Registration unused = cancellation.onCancel(socket::close);
                LDAPConnection connection = directory.connect(socket)) {
            EntryRows rows = new EntryRows(table, search.attributes(), schema(connection, search));
            ASN1OctetString cookie = null;
            do {
                PageEntries entries = new PageEntries(table.limit(), socket, search.refusesReferrals());
                SearchResult page = entries.search(connection, request(entries, directory, search, cookie));
                for (SearchResultEntry entry = entries.next(); entry != null; entry = entries.next()) {
                    rows.add(entry.getDN(), RangedAttributes.completed(entry, connection));
                }
                SimplePagedResultsControl paging = SimplePagedResultsControl.get(page);
                cookie = paging != null && paging.moreResultsToReturn() ? paging.getCookie() : null;
            } while (cookie != null);
            rows.finish();
        } catch (LDAPException e) {
            throw explain(e, directory, search);
        }
    }

    @Override
    public Collection<String> secrets() {
        return Optional.ofNullable(directories.get().credentials()).stream()
                .map(Credentials::secret)
                .toList();
    }

    @Override
    public void verify(Findings findings) {
        if (!directories.get().isEncrypted()) {
            findings.warn(
                    "Encryption",
                    "The connection is not encrypted, so the password and the entries travel as clear text. Use"
                            + " ldaps://, or set SSL Context Service for StartTLS");
        }
    }

    /** Null where the server has no schema or does not show it to this account. */
    private static @Nullable Schema schema(LDAPConnection connection, Search search) throws LDAPException {
        try {
            return connection.getSchema(search.base().toString());
        } catch (LDAPException e) {
            if (e.getResultCode().isClientSideResultCode()) {
                throw e;
            }
            return null;
        }
    }

    private static SearchRequest request(
            PageEntries entries, Directory directory, Search search, @Nullable ASN1OctetString cookie) {
        SearchRequest request = new SearchRequest(
                entries,
                search.base().toString(),
                search.scope(),
                search.filter(),
                search.attributes().requested());
        request.setTimeLimitSeconds((int) directory.timeLimit().toSeconds());
        request.setControls(new SimplePagedResultsControl(search.pageSize(), cookie, false));
        return request;
    }

    private static LookupException explain(LDAPException failure, Directory directory, Search search) {
        String advice = switch (failure.getResultCode().intValue()) {
            case ResultCode.SIZE_LIMIT_EXCEEDED_INT_VALUE ->
                "Narrow Search Filter or Base DN, or have the server's size limit raised for this account";
            case ResultCode.ADMIN_LIMIT_EXCEEDED_INT_VALUE -> "Lower Page Size, or narrow Search Filter";
            case ResultCode.TIME_LIMIT_EXCEEDED_INT_VALUE, ResultCode.TIMEOUT_INT_VALUE ->
                "Raise Time Limit, or lower Page Size";
            case ResultCode.NO_SUCH_OBJECT_INT_VALUE ->
                "Check Base DN, and that Credentials names an account that may read it";
            case ResultCode.REFERRAL_INT_VALUE ->
                "Referrals are not followed: check Base DN, or set LDAP URL to the server of "
                        + String.join(", ", failure.getReferralURLs());
            default ->
                failure.getResultCode().isClientSideResultCode()
                        ? "Check LDAP URL and the network"
                        : "Check that Credentials names an account that may run it";
        };
        return new LookupException(
                failure.getResultCode().isClientSideResultCode() ? Kind.UNAVAILABLE : Kind.REJECTED,
                "The search of %s on %s failed (%s). %s"
                        .formatted(search.base(), directory.url(), Directory.describe(failure), advice),
                failure);
    }
}
