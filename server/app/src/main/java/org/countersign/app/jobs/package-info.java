/** Work that follows a transaction, on db-scheduler. A job may run more than once. */
@NullMarked
package org.countersign.app.jobs;

import org.jspecify.annotations.NullMarked;
