/** Times our processors beside their rivals, on the same records, and checks that their outputs are equal. */
@NullMarked
package org.nifienrich.bench;

import org.jspecify.annotations.NullMarked;
