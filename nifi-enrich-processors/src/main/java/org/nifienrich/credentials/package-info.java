/** The controller services that hold a login. */
@NullMarked
package org.nifienrich.credentials;

import org.jspecify.annotations.NullMarked;
