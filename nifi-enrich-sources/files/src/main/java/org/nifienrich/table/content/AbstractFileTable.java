package org.nifienrich.table.content;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.apache.nifi.annotation.behavior.Restricted;
import org.apache.nifi.annotation.behavior.Restriction;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.RequiredPermission;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.components.Validator;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.fileresource.service.api.FileResourceService;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.ssl.SSLContextProvider;
import org.nifienrich.api.Credentials;
import org.nifienrich.component.Checks;
import org.nifienrich.component.Descriptors;
import org.nifienrich.component.TemplateChecks;
import org.nifienrich.http.request.Url;
import org.nifienrich.table.AbstractLoadedTable;
import org.nifienrich.table.TableLoader;
import org.nifienrich.table.store.StorageFolder;

/** A table that is read from bytes, with the properties that say where those come from. */
@Restricted(
        restrictions =
                @Restriction(
                        requiredPermission = RequiredPermission.READ_FILESYSTEM,
                        explanation = "Lets the operator read any file that NiFi can read."))
public abstract class AbstractFileTable extends AbstractLoadedTable {

    private static final Duration STALL = Duration.ofMinutes(1);

    /** Starts or ends like a path or a URL, or is a relative path. A network such as 10.0.0.0/8 is none of these. */
    private static final Pattern PLACE = Pattern.compile(
            "(?i)(?:[/\\\\~]|\\.\\.?[/\\\\]|[a-z]:[/\\\\]|\\w+://|\\$\\{).*"
                    + "|.*\\.(?:[ct]sv|txt|gz|zip|jsonl?|ya?ml|xml|avro|xlsx|parquet|mmdb)|[a-z][\\w.-]*[/\\\\][^,;|\\t]*");

    private static final PropertyDescriptor RESOURCE_SERVICE = Descriptors.service(
                    "File Resource Service",
                    "Supplies the table from S3, Google Cloud Storage or Azure, in place of the property above."
                            + " Each refresh downloads it again.",
                    FileResourceService.class)
            .build();
    private static final PropertyDescriptor CREDENTIALS = Descriptors.service(
                    "Credentials", "For a URL: a username and password, or an API key.", Credentials.class)
            .build();
    private static final PropertyDescriptor SSL_CONTEXT = Descriptors.service(
                    "SSL Context Service",
                    "For an HTTPS URL: the certificates to trust, and any to present. Empty trusts what the JVM"
                            + " trusts.",
                    SSLContextProvider.class)
            .build();

    protected static final PropertyDescriptor MAX_BAD_ROWS = new PropertyDescriptor.Builder()
            .name("Max Bad Rows")
            .description(
                    "How many rows that cannot be read or matched on are skipped, with a warning that names the first. One more fails the load.")
            .required(true)
            .defaultValue("0")
            .addValidator(StandardValidators.NON_NEGATIVE_INTEGER_VALIDATOR)
            .build();

    private final PropertyDescriptor source;

    /** @param name of the property that holds a path, a URL or the table itself */
    protected AbstractFileTable(String name, PropertyDescriptor... ofFormat) {
        this(sourceNamed(name), ofFormat);
    }

    private AbstractFileTable(PropertyDescriptor source, PropertyDescriptor... ofFormat) {
        super(Stream.concat(Stream.of(source, RESOURCE_SERVICE, CREDENTIALS, SSL_CONTEXT), Stream.of(ofFormat))
                .toList());
        this.source = source;
    }

    private static PropertyDescriptor sourceNamed(String name) {
        return new PropertyDescriptor.Builder()
                .name(name)
                .description(
                        "The path of a file on every node, a parameter that refers to a NiFi asset, an HTTP or HTTPS"
                                + " URL, or the table's own text. A .gz, or a .zip of one file, is unpacked. Expression"
                                + " Language in a path or URL is evaluated for each refresh.")
                .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
                .addValidator(unlessPasted(TemplateChecks.TABLE_EXPRESSIONS))
                .addValidator(unlessPasted((subject, input, context) -> Checks.parsedBy(place -> checkPlace(
                                place,
                                context.getProperty(StorageFolder.PROPERTY).isSet()))
                        .validate(subject, input, context)))
                .build();
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return context.getProperty(source).isSet()
                        == context.getProperty(RESOURCE_SERVICE).isSet()
                ? List.of(Checks.invalid(
                        source.getName(), "either it or File Resource Service must be set, and not both"))
                : List.of();
    }

    /** It does no I/O. */
    protected abstract ContentParser createParser(ConfigurationContext context);

    @Override
    protected final TableLoader createLoader(ConfigurationContext context) {
        CopyRoom room = CopyRoom.of(context);
        return new ContentLoader(origins(context, room), createParser(context), room);
    }

    /** The same parser, for a service that has Max Bad Rows. */
    protected static ContentParser skippingBadRows(ConfigurationContext context, ContentParser parser) {
        int allowed = context.getProperty(MAX_BAD_ROWS).asInteger();
        return (content, table, cancellation) -> {
            table.allowBadRows(allowed);
            parser.parse(content, table, cancellation);
        };
    }

    private Supplier<Origin> origins(ConfigurationContext context, CopyRoom room) {
        FileResourceService service =
                context.getProperty(RESOURCE_SERVICE).asControllerService(FileResourceService.class);
        if (service != null) {
            return () -> new ResourceOrigin(service, room);
        }
        String written = Objects.requireNonNull(context.getProperties().get(source));
        if (isPasted(written)) {
            // Pasted cells are data, so a ${...} in one stays as it is.
            return () -> new PastedOrigin(source.getName(), written);
        }
        Credentials credentials = context.getProperty(CREDENTIALS).asControllerService(Credentials.class);
        SSLContextProvider tls = context.getProperty(SSL_CONTEXT).asControllerService(SSLContextProvider.class);
        return () -> {
            String place = context.getProperty(source)
                    .evaluateAttributeExpressions()
                    .getValue()
                    .strip();
            return Url.isMeant(place)
                    ? new UrlOrigin(place, credentials, tls, STALL, room)
                    : new FileOrigin(Path.of(place));
        };
    }

    /** A path that was pasted with its line break is still a path, even when it is mistyped. */
    private static boolean isPasted(String value) {
        String text = value.strip();
        if (StringUtils.containsAny(text, "\r\n") || Strings.CS.startsWithAny(text, "{", "[", "<")) {
            return true;
        }
        return StringUtils.containsAny(value, "\r\n") && !PLACE.matcher(text).matches() && !new File(text).isFile();
    }

    private static Validator unlessPasted(Validator check) {
        return (subject, input, context) ->
                (isPasted(input) ? Validator.VALID : check).validate(subject, input, context);
    }

    /** A stored table answers while its file is away, as on a share that is not mounted yet. */
    private static void checkPlace(String value, boolean stored) {
        String place = value.strip();
        File file = new File(place);
        if (Url.isMeant(place)) {
            Url.of(place);
        } else if (place.contains("://")) {
            throw new IllegalArgumentException(
                    "A URL must be HTTP or HTTPS. Write a file as its path, and use File Resource Service for a bucket");
        } else if (!stored && !(file.isFile() && file.canRead())) {
            throw new IllegalArgumentException(
                    "There is no readable file at %s. Pasted CSV needs a line break after its first row"
                            .formatted(file.getAbsolutePath()));
        }
    }
}
