/** Files that a node lacks, fetched from the launcher into a private cache. */
@NullMarked
package jrun.daemon.files;

import org.jspecify.annotations.NullMarked;
