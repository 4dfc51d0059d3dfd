package org.nifienrich.table.ldap;

import com.unboundid.ldap.sdk.Attribute;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.SearchRequest;
import com.unboundid.ldap.sdk.SearchResult;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchResultListener;
import com.unboundid.ldap.sdk.SearchResultReference;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nifienrich.heap.HeapBudget;
import org.nifienrich.source.LookupException;
import org.nifienrich.table.SizeLimit;

/**
 * Holds the entries of one page, and ends the search when they outgrow Max Table Size. A page of photos can be larger
 * than the heap, and a server that does not page sends all its entries at once.
 */
@SuppressWarnings("serial") // The SDK's listeners are Serializable, but this one is never serialized.
final class PageEntries implements SearchResultListener {
    /** What the SDK's objects take beside an attribute's name or a value. */
    private static final int OVERHEAD = 64;
    /** Active Directory refers every search of a domain's root to these, which hold no accounts. */
    private static final Pattern SERVICE_PARTITION =
            Pattern.compile("(?i)/(?:DC=(?:Domain|Forest)DnsZones|CN=Configuration|CN=Schema),");

    private final SizeLimit limit;
    private final OneSocket socket;
    private final boolean refusesReferrals;
    private final Queue<SearchResultEntry> entries = new ArrayDeque<>();
    private long bytes;
    private long objects;
    private @Nullable LookupException refusal;

    PageEntries(SizeLimit limit, OneSocket socket, boolean refusesReferrals) {
        this.refusesReferrals = refusesReferrals;
        this.limit = limit;
        this.socket = socket;
    }

    /** Runs a request that has this as its listener. The connection is synchronous, so entries come on this thread. */
    SearchResult search(LDAPConnection connection, SearchRequest request) throws LDAPException, LookupException {
        try {
            SearchResult result = connection.search(request);
            if (refusal == null) {
                return result;
            }
        } catch (LDAPException e) {
            if (refusal == null) {
                throw e;
            }
        }
        throw refusal;
    }

    /** Hands over an entry and forgets it. Null after the last. */
    @Nullable
    SearchResultEntry next() {
        return entries.poll();
    }

    @Override
    public void searchEntryReturned(SearchResultEntry entry) {
        for (Attribute attribute : entry.getAttributes()) {
            bytes += Stream.of(attribute.getValueByteArrays())
                    .mapToLong(value -> value.length)
                    .sum();
            objects += 2 + attribute.size();
        }
        if (bytes > limit.room()) {
            refusal = limit.tooLarge();
        } else if (objects * OVERHEAD > HeapBudget.NODE.largestComputation()) {
            refusal = LookupException.rejected(
                    "One page of entries is too large for NiFi's heap. Lower Page Size, or name fewer Attributes");
        }
        if (refusal == null) {
            entries.add(entry);
        } else {
            socket.close();
        }
    }

    @Override
    public void searchReferenceReturned(SearchResultReference reference) {
        String place = String.join(", ", reference.getReferralURLs());
        if (refusesReferrals
                && refusal == null
                && !SERVICE_PARTITION.matcher(place).find()) {
            refusal = LookupException.rejected(
                    ("Part of the search is on another server, %s, whose entries the table would lack. Search a global"
                                    + " catalog or a narrower Base DN, or set Referrals to Ignore")
                            .formatted(place));
        }
    }
}
