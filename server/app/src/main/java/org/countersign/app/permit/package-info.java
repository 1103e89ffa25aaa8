/** Which internal services and folders of the server an organisation may name. */
@NullMarked
package org.countersign.app.permit;

import org.jspecify.annotations.NullMarked;
