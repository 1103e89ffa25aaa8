/** A scripted stand-in for a model, so that real harnesses run offline and without a key. */
@NullMarked
package org.countersign.cli.standin;

import org.jspecify.annotations.NullMarked;
