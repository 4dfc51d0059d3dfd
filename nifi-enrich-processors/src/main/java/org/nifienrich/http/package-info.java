/** The source that calls an HTTP API: templates, credentials, the address guard, redirects and replies. */
@NullMarked
package org.nifienrich.http;

import org.jspecify.annotations.NullMarked;
