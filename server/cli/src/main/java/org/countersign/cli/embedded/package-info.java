/**
 * Starts and stops the embedded default: PostgreSQL and Payara Micro, with their data in a home.
 */
@NullMarked
package org.countersign.cli.embedded;

import org.jspecify.annotations.NullMarked;
