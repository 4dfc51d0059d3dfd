/** Starts a real NiFi on loopback and drives it through its REST API, by the names that the canvas shows. */
@NullMarked
package org.nifienrich.harness;

import org.jspecify.annotations.NullMarked;
