package org.nifienrich.table.ldap;

import com.google.auto.service.AutoService;
import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.SearchScope;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.ssl.SSLContextProvider;
import org.nifienrich.api.Credentials;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.TemplateChecks;
import org.nifienrich.table.AbstractLoadedTable;
import org.nifienrich.table.TableLoader;

@AutoService(ControllerService.class)
@Tags({"enrich", "lookup", "table", "ldap", "active directory"})
@CapabilityDescription("Holds the entries of an LDAP or Active Directory search, as a table for LookupEnrich"
        + " or LookupRecord. A row is an entry's dn and its attributes.")
public final class LdapLookupTable extends AbstractLoadedTable {
    private static final String IGNORE = "Ignore";

    private static final PropertyDescriptor URL = Descriptors.parsed(
                    "LDAP URL", "The server, as ldaps://host:636 or ldap://host:389.", Directory::parseUrl)
            .required(true)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .build();
    private static final PropertyDescriptor CREDENTIALS = Descriptors.service(
                    "Credentials",
                    "A UsernamePasswordCredentials for the account to bind as: its DN or, on Active Directory, user@domain. Empty binds anonymously.",
                    Credentials.class)
            .build();
    private static final PropertyDescriptor SSL_CONTEXT = Descriptors.service(
                    "SSL Context Service",
                    "The certificates to trust. With ldap:// it makes StartTLS required. Empty, ldaps:// trusts what"
                            + " the JVM trusts and ldap:// is not encrypted.",
                    SSLContextProvider.class)
            .build();
    private static final PropertyDescriptor BASE_DN = Descriptors.parsed(
                    "Base DN",
                    "The entry that the search starts at, such as ou=people,dc=example,dc=org.",
                    LdapLookupTable::parseDn)
            .required(true)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .build();
    private static final PropertyDescriptor FILTER = new PropertyDescriptor.Builder()
            .name("Search Filter")
            .description("The entries to load, such as (objectClass=person).")
            .required(true)
            .defaultValue("(objectClass=*)")
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .addValidator(TemplateChecks.TABLE_EXPRESSIONS)
            .addValidator(Checks.parsedBy(LdapLookupTable::parseFilter))
            .build();
    private static final PropertyDescriptor ATTRIBUTES = Descriptors.parsed(
                    "Attributes",
                    "The attributes to load, such as: uid, mail, memberOf[]. A name with [] is always an array."
                            + " Empty or * loads all but passwords and other secrets, which load only when named.",
                    AttributeList::parse)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .build();
    private static final PropertyDescriptor SCOPE = new PropertyDescriptor.Builder()
            .name("Search Scope")
            .description("Subtree is Base DN and all beneath it, One Level its children, and Object that entry alone.")
            .required(true)
            .allowableValues("Subtree", "One Level", "Object")
            .defaultValue("Subtree")
            .build();
    private static final PropertyDescriptor REFERRALS = new PropertyDescriptor.Builder()
            .name("Referrals")
            .description("What to do when part of the search is on another server. Fail refuses the table. Ignore loads"
                    + " the rest, so that the entries there are misses.")
            .required(true)
            .allowableValues("Fail", IGNORE)
            .defaultValue("Fail")
            .build();
    private static final PropertyDescriptor PAGE_SIZE = new PropertyDescriptor.Builder()
            .name("Page Size")
            .description("How many entries to ask for in one request. Every page is loaded.")
            .required(true)
            .defaultValue("1000")
            .addValidator(StandardValidators.POSITIVE_INTEGER_VALIDATOR)
            .build();
    private static final PropertyDescriptor TIME_LIMIT = new PropertyDescriptor.Builder()
            .name("Time Limit")
            .description("How long connecting, and each page, may take before the load fails.")
            .required(true)
            .defaultValue("30 secs")
            .addValidator(StandardValidators.createTimePeriodValidator(1, TimeUnit.SECONDS, 1, TimeUnit.DAYS))
            .build();

    public LdapLookupTable() {
        super(List.of(
                URL, CREDENTIALS, SSL_CONTEXT, BASE_DN, FILTER, ATTRIBUTES, SCOPE, REFERRALS, PAGE_SIZE, TIME_LIMIT));
    }

    @Override
    protected boolean decidesRows(PropertyDescriptor property) {
        return !List.of(PAGE_SIZE, TIME_LIMIT).contains(property);
    }

    @Override
    protected TableLoader createLoader(ConfigurationContext context) {
        return new DirectoryLoader(() -> directory(context), () -> search(context));
    }

    private static Directory directory(ConfigurationContext context) {
        return new Directory(
                Directory.parseUrl(Descriptors.evaluated(context, URL)),
                context.getProperty(CREDENTIALS).asControllerService(Credentials.class),
                context.getProperty(SSL_CONTEXT).asControllerService(SSLContextProvider.class),
                context.getProperty(TIME_LIMIT).asDuration());
    }

    private static DirectoryLoader.Search search(ConfigurationContext context) {
        SearchScope scope = switch (context.getProperty(SCOPE).getValue()) {
            case "One Level" -> SearchScope.ONE;
            case "Object" -> SearchScope.BASE;
            default -> SearchScope.SUB;
        };
        return new DirectoryLoader.Search(
                parseDn(Descriptors.evaluated(context, BASE_DN)),
                scope,
                parseFilter(Descriptors.evaluated(context, FILTER)),
                AttributeList.parse(Descriptors.evaluated(context, ATTRIBUTES)),
                context.getProperty(PAGE_SIZE).asInteger(),
                !IGNORE.equals(context.getProperty(REFERRALS).getValue()));
    }

    private static DN parseDn(String text) {
        try {
            return new DN(text.strip());
        } catch (LDAPException e) {
            throw new IllegalArgumentException(
                    "it is not a DN such as ou=people,dc=example,dc=org. " + e.getMessage(), e);
        }
    }

    private static Filter parseFilter(String text) {
        try {
            return Filter.create(text.strip());
        } catch (LDAPException e) {
            throw new IllegalArgumentException("it is not a filter such as (objectClass=person). " + e.getMessage(), e);
        }
    }
}
