/** What {@code ./dev demo} runs. */
@NullMarked
package org.nifienrich.demo;

import org.jspecify.annotations.NullMarked;
