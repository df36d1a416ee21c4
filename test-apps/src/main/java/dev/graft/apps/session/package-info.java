/** Local Spark sessions. */
@NullMarked
package dev.graft.apps.session;

import org.jspecify.annotations.NullMarked;
