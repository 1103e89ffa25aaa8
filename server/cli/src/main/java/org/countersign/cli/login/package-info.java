/** Signing in at an identity provider, and setting Keycloak up as one. */
@NullMarked
package org.countersign.cli.login;

import org.jspecify.annotations.NullMarked;
