/** MCP servers whose tools bots are given, and what is known of each tool. */
@NullMarked
package org.countersign.core.connector;

import org.jspecify.annotations.NullMarked;
