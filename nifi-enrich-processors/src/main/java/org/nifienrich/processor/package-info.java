/** The processors, their shared properties, and all use of ProcessSession. */
@NullMarked
package org.nifienrich.processor;

import org.jspecify.annotations.NullMarked;
