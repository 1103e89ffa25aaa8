/** Sign-in at an OpenID Connect provider, and what its groups mean here. */
@NullMarked
package org.countersign.app.oidc;

import org.jspecify.annotations.NullMarked;
