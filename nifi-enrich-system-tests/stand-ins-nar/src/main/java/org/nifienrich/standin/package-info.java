/** Stand-ins for stock NiFi components that the test NiFi lacks. */
@NullMarked
package org.nifienrich.standin;

import org.jspecify.annotations.NullMarked;
