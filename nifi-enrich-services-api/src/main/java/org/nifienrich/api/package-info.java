/** The controller service interfaces, and the values that cross them. */
@NullMarked
package org.nifienrich.api;

import org.jspecify.annotations.NullMarked;
