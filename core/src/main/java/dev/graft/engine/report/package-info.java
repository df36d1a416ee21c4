/** What the report says of each query, and of all together. */
@NullMarked
package dev.graft.engine.report;

import org.jspecify.annotations.NullMarked;
