/** Repositories that the server keeps, and the attachments of briefs. */
@NullMarked
package org.countersign.app.file;

import org.jspecify.annotations.NullMarked;
