/** The pack: the rules, roles and flows that bots are given, and the prompts made from them. */
@NullMarked
package org.countersign.core.pack;

import org.jspecify.annotations.NullMarked;
