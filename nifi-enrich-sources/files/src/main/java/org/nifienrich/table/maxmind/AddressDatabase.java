package org.nifienrich.table.maxmind;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.maxmind.db.DatabaseRecord;
import com.maxmind.db.InvalidNetworkException;
import com.maxmind.db.Metadata;
import com.maxmind.db.Networks;
import com.maxmind.db.Reader;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.nifienrich.api.FieldType;
import org.nifienrich.api.Row;
import org.nifienrich.condition.Containment;
import org.nifienrich.condition.Network;
import org.nifienrich.condition.Term;
import org.nifienrich.records.RowRecords;
import org.nifienrich.source.Answer;
import org.nifienrich.source.Findings;
import org.nifienrich.source.LookupException;
import org.nifienrich.source.Warnings;
import org.nifienrich.table.Lease;
import org.nifienrich.table.Searchable;
import org.nifienrich.table.criteria.ColumnCondition;
import org.nifienrich.table.criteria.ColumnPath;
import org.nifienrich.table.criteria.TableMatch;
import org.nifienrich.table.index.OrderedLookup;
import org.nifienrich.value.Json;

/** One version of an .mmdb file. Its records declare no columns. */
record AddressDatabase(Reader reader) implements Searchable {
    private static final String NETWORK = "network";
    private static final int SHOWN_LENGTH = 2000;

    @Override
    public FieldType.Struct rowType() {
        return FieldType.Struct.FREE_FORM;
    }

    @Override
    public void check(TableMatch match) throws LookupException {
        addressOf(match);
    }

    @Override
    public OrderedLookup open(TableMatch match, Warnings warnings, Lease lease) throws LookupException {
        return new AddressLookup(this, match, addressOf(match), lease);
    }

    @Override
    public void preview(Findings findings) {
        Metadata file = reader.getMetadata();
        findings.pass(
                "Load the table",
                "The file is %s, built on %s"
                        .formatted(file.databaseType(), LocalDate.ofInstant(file.buildTime(), ZoneOffset.UTC)));
        try {
            Networks<Object> networks = reader.networks(Object.class);
            if (networks.hasNext()) {
                findings.pass(
                        "First rows",
                        StringUtils.abbreviate(Json.write(rowOf(networks.next()).toMap()), SHOWN_LENGTH));
            }
        } catch (IOException | InvalidNetworkException e) {
            findings.fail("First rows", "The file is corrupt: " + e.getMessage());
        }
    }

    Answer find(Network address) {
        // The library would take the first 32 bits for an IPv4 address.
        if (address.isVersion6() && reader.getMetadata().ipVersion() == 4) {
            return Answer.MISSING;
        }
        byte[] bytes = address.isVersion6()
                ? Bytes.concat(Longs.toByteArray(address.top()), Longs.toByteArray(address.bottom()))
                : Ints.toByteArray((int) (address.top() >>> Integer.SIZE));
        try {
            DatabaseRecord<Object> found = reader.getRecord(InetAddress.getByAddress(bytes), Object.class);
            return found.data() == null ? Answer.MISSING : new Answer.Found(List.of(rowOf(found)));
        } catch (IOException | RuntimeException e) {
            return Answer.Failed.permanently("The .mmdb file is corrupt: " + e.getMessage());
        }
    }

    private static Term addressOf(TableMatch match) throws LookupException {
        ColumnCondition only = match.conditions().getFirst();
        boolean byAddress = (only.isPlainEquality() && only.column().isSameAs(ColumnPath.of("ip")))
                || (only instanceof ColumnCondition.Covering covering
                        && covering.cover() == Containment.IN_NETWORK
                        && only.column().isSameAs(ColumnPath.of(NETWORK)));
        if (!byAddress || match.conditions().size() > 1 || !match.filters().isEmpty()) {
            throw LookupException.rejected(
                    "A MaxMind table is matched by one condition, such as table.ip = event.src_ip. Put any other in a Query's WHERE, or in Only If");
        }
        return match.termsOf(only).getFirst();
    }

    private static Row rowOf(DatabaseRecord<Object> found) {
        Map<String, @Nullable Object> fields = new TreeMap<>();
        if (found.data() instanceof Map<?, ?> record) {
            record.forEach((name, value) -> fields.put((String) name, value));
        } else {
            fields.put("value", found.data());
        }
        fields.replaceAll((name, value) -> hasHugeNumber(value) ? RowRecords.plainValue(value) : value);
        com.maxmind.db.Network network = found.network();
        fields.putIfAbsent(
                NETWORK, InetAddresses.toAddrString(network.networkAddress()) + "/" + network.prefixLength());
        return Row.of(fields);
    }

    /** Only such a number is no plain value already, and it is rare, so the other parts are not copied. */
    private static boolean hasHugeNumber(@Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                // The translations of a name are text, and most of a record.
                if (!"names".equals(field.getKey()) && hasHugeNumber(field.getValue())) {
                    return true;
                }
            }
        }
        return value instanceof BigInteger
                || (value instanceof List<?> elements && elements.stream().anyMatch(AddressDatabase::hasHugeNumber));
    }
}
