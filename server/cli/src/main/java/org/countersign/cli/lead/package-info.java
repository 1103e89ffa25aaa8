/** The lead's drafts, decisions, and the MCP server on standard input and output. */
@NullMarked
package org.countersign.cli.lead;

import org.jspecify.annotations.NullMarked;
