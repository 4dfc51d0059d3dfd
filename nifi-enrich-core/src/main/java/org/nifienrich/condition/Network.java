package org.nifienrich.condition;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.nifienrich.value.InvalidValueException;

/**
 * An IPv4 or IPv6 network, or one address. An IPv4-mapped IPv6 address is its IPv4 address. Nothing is ever resolved.
 *
 * @param top the first 64 bits; an IPv4 address fills the first 32 of them
 * @param prefix how many bits the addresses of the network share
 */
public record Network(boolean isVersion6, long top, long bottom, int prefix) implements Comparable<Network> {
    private static final int VERSION_4_BITS = 32;
    private static final int VERSION_6_BITS = 128;

    public static Network ofAddress(Object value) throws InvalidValueException {
        try {
            // A zone, as in fe80::1%eth0, names an interface of the machine that saw the address.
            byte[] bytes = value instanceof byte[] raw
                    ? InetAddress.getByAddress(raw).getAddress()
                    : InetAddresses.forString(
                                    StringUtils.substringBefore(value.toString().strip(), '%'))
                            .getAddress();
            ByteBuffer bits = ByteBuffer.wrap(bytes);
            return bytes.length == Integer.BYTES
                    ? new Network(false, (long) bits.getInt() << Integer.SIZE, 0, VERSION_4_BITS)
                    : new Network(true, bits.getLong(), bits.getLong(), VERSION_6_BITS);
        } catch (IllegalArgumentException | UnknownHostException e) {
            throw InvalidValueException.isNot(value, "an IP address");
        }
    }

    /** Reads {@code 192.0.2.0/24}, or an address alone. Bits beyond the prefix are ignored. */
    static Network parse(Object cell) throws InvalidValueException {
        String text = cell.toString().strip();
        int slash = text.indexOf('/');
        try {
            Network address = ofAddress(slash < 0 ? cell : text.substring(0, slash));
            if (slash < 0) {
                return address;
            }
            boolean mapped = !address.isVersion6 && text.contains(":");
            int prefix = Integer.parseUnsignedInt(text.substring(slash + 1))
                    - (mapped ? VERSION_6_BITS - VERSION_4_BITS : 0);
            return address.widenedTo(Objects.checkIndex(prefix, address.prefix + 1));
        } catch (InvalidValueException | NumberFormatException | IndexOutOfBoundsException e) {
            throw InvalidValueException.isNot(cell, "a network such as 192.0.2.0/24 or 2001:db8::/32");
        }
    }

    boolean contains(Network address) {
        return address.widenedTo(prefix).equals(this);
    }

    /** How many bits of an address the network leaves free. */
    public int hostBits() {
        return (isVersion6 ? VERSION_6_BITS : VERSION_4_BITS) - prefix;
    }

    /** Addresses are in the order of their numbers, with every IPv4 address before every IPv6 address. */
    @Override
    public int compareTo(Network other) {
        int sign = Boolean.compare(isVersion6, other.isVersion6);
        sign = sign == 0 ? Long.compareUnsigned(top, other.top) : sign;
        return sign == 0 ? Long.compareUnsigned(bottom, other.bottom) : sign;
    }

    private Network widenedTo(int bits) {
        return new Network(isVersion6, top & ~hostMask(bits), bottom & ~hostMask(bits - Long.SIZE), bits);
    }

    /** The bits of a 64-bit half that follow its first ones. */
    public static long hostMask(int fixedBits) {
        return fixedBits >= Long.SIZE ? 0 : -1L >>> Math.max(0, fixedBits);
    }
}
