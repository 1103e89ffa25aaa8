/** The lead's tools and drafts, for the lead bot and for a person's own MCP client. */
@NullMarked
package org.countersign.app.lead;

import org.jspecify.annotations.NullMarked;
