package org.nifienrich.mongo;

import com.google.common.collect.ImmutableMap;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.bson.BsonBinary;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.types.Decimal128;
import org.jspecify.annotations.Nullable;

/** Documents as plain values. */
final class PlainDocuments {
    private static final int UUID_LENGTH = 16;

    private PlainDocuments() {}

    static Map<String, @Nullable Object> fields(BsonDocument document) {
        Map<String, @Nullable Object> fields = LinkedHashMap.newLinkedHashMap(document.size());
        document.forEach((name, value) -> fields.put(name, plain(value)));
        return fields;
    }

    static @Nullable Object plain(@Nullable BsonValue value) {
        if (value == null) {
            return null;
        }
        return switch (value.getBsonType()) {
            case NULL, UNDEFINED, END_OF_DOCUMENT -> null;
            case STRING -> value.asString().getValue();
            case BOOLEAN -> value.asBoolean().getValue();
            case INT32 -> value.asInt32().getValue();
            case INT64 -> value.asInt64().getValue();
            case DOUBLE -> value.asDouble().getValue();
            case DECIMAL128 -> decimal(value.asDecimal128().getValue());
            case OBJECT_ID -> value.asObjectId().getValue().toHexString();
            case DATE_TIME -> Instant.ofEpochMilli(value.asDateTime().getValue());
            case BINARY -> binary(value.asBinary());
            case DOCUMENT -> fields(value.asDocument());
            case ARRAY ->
                value.asArray().stream()
                        .<@Nullable Object>map(PlainDocuments::plain)
                        .toList();
            case TIMESTAMP ->
                ImmutableMap.of(
                        "t",
                        Integer.toUnsignedLong(value.asTimestamp().getTime()),
                        "i",
                        Integer.toUnsignedLong(value.asTimestamp().getInc()));
            case DB_POINTER ->
                ImmutableMap.of(
                        "$ref",
                        value.asDBPointer().getNamespace(),
                        "$id",
                        value.asDBPointer().getId().toHexString());
            case REGULAR_EXPRESSION ->
                "/" + value.asRegularExpression().getPattern() + "/"
                        + value.asRegularExpression().getOptions();
            case SYMBOL -> value.asSymbol().getSymbol();
            case JAVASCRIPT -> value.asJavaScript().getCode();
            case JAVASCRIPT_WITH_SCOPE ->
                ImmutableMap.of(
                        "code",
                        value.asJavaScriptWithScope().getCode(),
                        "scope",
                        fields(value.asJavaScriptWithScope().getScope()));
            case MIN_KEY -> "MinKey";
            case MAX_KEY -> "MaxKey";
        };
    }

    /** BigDecimal has no NaN or infinity, and {@code bigDecimalValue} throws on a negative zero. */
    private static Number decimal(Decimal128 number) {
        return number.isFinite() ? new BigDecimal(number.toString()) : Double.valueOf(number.doubleValue());
    }

    private static Object binary(BsonBinary binary) {
        return binary.getType() == BsonBinarySubType.UUID_STANDARD.getValue() && binary.getData().length == UUID_LENGTH
                ? binary.asUuid().toString()
                : binary.getData();
    }
}
