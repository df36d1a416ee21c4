/**
 * What the report says of each query, and of all together. The JSON and the templates read these
 * classes by reflection, so the names of their fields are those that docs/command-line.md defines.
 */
@NullMarked
package dev.graft.engine.report;

import org.jspecify.annotations.NullMarked;
