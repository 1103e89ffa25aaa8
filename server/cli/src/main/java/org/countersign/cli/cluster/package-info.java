/** What an installation on Kubernetes needs beside its chart. */
@NullMarked
package org.countersign.cli.cluster;

import org.jspecify.annotations.NullMarked;
