package org.nifienrich.table.maxmind;

import com.google.auto.service.AutoService;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.ControllerService;
import org.nifienrich.table.content.AbstractFileTable;
import org.nifienrich.table.content.ContentParser;

@AutoService(ControllerService.class)
@Tags({"enrich", "lookup", "table", "maxmind", "mmdb", "geoip", "ip", "country", "city", "asn"})
@CapabilityDescription(
        "Finds an IP address in an .mmdb file of any kind, for LookupEnrich or LookupRecord: MaxMind's City, Country and ASN databases, or a vendor's own. It can reload without pausing lookups.")
public final class MaxMindLookupTable extends AbstractFileTable {
    public MaxMindLookupTable() {
        super("Table Source");
    }

    @Override
    protected ContentParser createParser(ConfigurationContext context) {
        return new FilePieces();
    }
}
