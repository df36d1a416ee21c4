/** Generated tables, and queries over them. */
@NullMarked
package dev.graft.apps.data;

import org.jspecify.annotations.NullMarked;
